"""The data of the rows: "x" and "y" to train on, "probes" and "probe_labels" held out."""

import functools
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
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


def mat_file(name: str, train_per_class: int | None = None) -> Arrays:
    file = loadmat(data_path(name))
    x, y = (file["X"], file["Y"]) if "X" in file else (file["fea"], file["gnd"])
    y = class_numbers(y)
    train = per_class(y, train_per_class) if train_per_class else np.ones(len(y), bool)
    return split(np.ascontiguousarray(x, np.float64), y, train)


@functools.cache
def cropped_yale() -> Arrays:
    """2000 faces and 414 probes at 68x77, as doubles."""
    import cv2  # here, so that no worker loads its threads

    paths = sorted(p for p in data_path("CroppedYale").glob("*/*.pgm") if "Ambient" not in p.name)
    faces = (np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), np.float64) for path in paths)
    x = np.array([cv2.resize(f, (68, 77), interpolation=cv2.INTER_AREA).ravel() for f in faces])
    y = class_numbers(np.array([path.parent.name for path in paths]))
    return split(x, y, at_random(len(y), 2000))


def generated(rows: int, features: int, classes: int) -> Arrays:
    """Overlapping Gaussian classes with correlated features, and as many probes as rows."""
    random = np.random.default_rng(0)
    factors = min(features, 40)
    y = np.arange(2 * rows, dtype=np.int32) % classes
    hidden = random.normal(size=(classes, factors))[y] + random.normal(size=(2 * rows, factors))
    x = hidden @ random.normal(size=(factors, features)) + random.normal(size=(2 * rows, features))
    return split(x, y, np.arange(2 * rows) < rows)


# What every classical method is timed on.
COMMON: dict[str, Callable[[], Arrays]] = {
    "CroppedYale 2000×5236": cropped_yale,
    "generated 20000×100": lambda: generated(20000, 100, 10),
    "generated 150×4": lambda: generated(150, 4, 3),
}
