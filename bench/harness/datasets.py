"""The data of the rows: "x" and "y" to train on, "probes" and "probe_labels" held out.

"x" and "probes" may be float32, or SciPy's csr_array with sorted 32-bit indices.
"""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sklearn.datasets
from scipy import sparse
from scipy.io import loadmat

from .case import Array, Arrays, Skipped


def data_path(name: str) -> Path:
    folder = os.environ.get("FACESPACE_DATA")
    if not folder or not Path(folder, name).exists():
        raise Skipped(f"needs {name} in FACESPACE_DATA")
    return Path(folder, name).resolve()


def class_numbers(labels: Array) -> Array:
    return np.unique(labels.ravel(), return_inverse=True)[1].astype(np.int32)


def split(x: Array, y: Array, train: Array) -> Arrays:
    return {"x": x[train], "y": y[train], "probes": x[~train], "probe_labels": y[~train]}


def at_random(rows: int, count: int) -> Array:
    return np.random.default_rng(0).permutation(rows) < count


def per_class(y: Array, count: int) -> Array:
    random = np.random.default_rng(0)
    train = np.zeros(len(y), bool)
    for label in np.unique(y):
        train[random.choice(np.flatnonzero(y == label), count, replace=False)] = True
    return train


@functools.cache
def mat_table(name: str) -> tuple[Array, Array]:
    file = loadmat(data_path(name))
    x, y = (file["X"], file["Y"]) if "X" in file else (file["fea"], file["gnd"])
    return np.ascontiguousarray(x, np.float64), class_numbers(y)


def mat_file(name: str, train_per_class: int | None = None) -> Arrays:
    x, y = mat_table(name)
    train = per_class(y, train_per_class) if train_per_class else np.ones(len(y), bool)
    return split(x, y, train)


@functools.cache
def cropped_yale() -> Arrays:
    """2000 faces and 414 probes at 68x77, as doubles."""
    import cv2  # here, so that no worker loads its threads

    paths = sorted(p for p in data_path("CroppedYale").glob("*/*.pgm") if "Ambient" not in p.name)
    faces = (np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), np.float64) for path in paths)
    x = np.array([cv2.resize(f, (68, 77), interpolation=cv2.INTER_AREA).ravel() for f in faces])
    y = class_numbers(np.array([path.parent.name for path in paths]))
    return split(x, y, at_random(len(y), 2000))


@functools.cache
def tweets() -> Arrays:
    """Counts of 60,000 terms in 20,000 tweets and 4,783 probes, of three classes."""
    x, y = sklearn.datasets.load_svmlight_file(str(data_path("studies/tweets.svm.gz")))
    x = sparse.csr_array((x.data, x.indices.astype(np.int32), x.indptr.astype(np.int32)), x.shape)
    return split(x, class_numbers(y), at_random(len(y), 20000))


def as_float32(data: Arrays) -> Arrays:
    return data | {key: data[key].astype(np.float32) for key in ("x", "probes")}


def generated(rows: int, features: int, classes: int) -> Arrays:
    """Overlapping Gaussian classes with correlated features, and as many probes as rows."""
    random = np.random.default_rng(0)
    factors = min(features, 40)
    y = np.arange(2 * rows, dtype=np.int32) % classes
    hidden = random.normal(size=(classes, factors))[y] + random.normal(size=(2 * rows, factors))
    x = hidden @ random.normal(size=(factors, features)) + random.normal(size=(2 * rows, features))
    return split(x, y, np.arange(2 * rows) < rows)


def decaying(rows: int, features: int, classes: int) -> Arrays:
    """float32 whose k-th variance falls as 1/k, as in photos and embeddings, down to its noise."""
    random = np.random.default_rng(0)
    factors, probes = min(features, 300), 100
    y = random.integers(0, classes, rows + probes, np.int32)
    hidden = random.standard_normal((len(y), factors), np.float32)
    hidden += random.standard_normal((classes, factors), np.float32)[y] / 4
    hidden *= 0.3 / np.sqrt(np.arange(1, factors + 1, dtype=np.float32))
    x = hidden @ random.standard_normal((factors, features), np.float32)
    x += 2 * random.random(x.shape, np.float32) - 1
    return {"x": x[:rows], "y": y[:rows], "probes": x[rows:], "probe_labels": y[rows:]}


# What every classical method is timed on.
COMMON: dict[str, Callable[[], Arrays]] = {
    "CroppedYale 2000×5236": cropped_yale,
    "generated 20000×100": lambda: generated(20000, 100, 10),
    "generated 150×4": lambda: generated(150, 4, 3),
}


def bundled(name: str, rows: int) -> Arrays:
    """One of scikit-learn's own sets, less the features that are constant in training."""
    x, y = getattr(sklearn.datasets, f"load_{name}")(return_X_y=True)
    train = at_random(len(y), rows)
    return split(np.ascontiguousarray(x[:, np.ptp(x[train], axis=0) > 0]), class_numbers(y), train)


@functools.cache
def yale_b() -> Arrays:
    data = mat_file("YaleB_32x32.mat")
    return split(data["x"], data["y"], at_random(len(data["y"]), 2000))


@dataclass(frozen=True)
class Input:
    name: str
    load: Callable[[], Arrays]

    @property
    def features(self) -> int:
        return int(self.name.rpartition("×")[2])


TINY = Input("generated 150×4", COMMON["generated 150×4"])
DIGITS = Input("digits 1200×61", lambda: bundled("digits", 1200))
YALE_B = Input("Yale B 2000×1024", yale_b)


def digit_images(count: int) -> Arrays:
    digits = sklearn.datasets.load_digits()
    return {"x": digits.images[:count].astype(np.uint8), "y": class_numbers(digits.target[:count])}


def face_images(size: Input) -> Arrays:
    """MATLAB keeps an image column by column."""
    data = size.load()
    images = data["x"].reshape(-1, 32, 32).transpose(0, 2, 1)
    return {"x": np.ascontiguousarray(images, np.uint8), "y": data["y"]}


IMAGES: dict[str, Callable[[], Arrays]] = {
    "digits 20×8×8": lambda: digit_images(20),
    "Yale B 2000×32×32": lambda: face_images(YALE_B),
}
