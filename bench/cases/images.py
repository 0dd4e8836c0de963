"""The stages for images, each checked against its definition in NumPy.

OpenCV and scikit-image define SIFT, Haar features and local binary patterns otherwise, so those
rows have no peer.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.checks import SAME_VALUES
from harness.datasets import IMAGES
from harness.pipelines import facespace_fit, facespace_steps

from .loading import cubic_weights

SIDE, CHECKED = 48, 10
CONTRASTS = [[[1, -1]], [[1], [-1]], [[-0.5, 1, -0.5]], [[-0.5], [1], [-0.5]]]
CONTRASTS.append([[0.5, -0.5], [-0.5, 0.5]])


def moved(images: Array, down: int, right: int) -> Array:
    """Each pixel's neighbour at that offset. The border is repeated outwards."""
    height, width = images.shape[-2:]
    lines = np.clip(np.arange(height) + down, 0, height - 1)
    return images[..., lines[:, None], np.clip(np.arange(width) + right, 0, width - 1)]


def cell_sums(image: Array, lines: Array, columns: Array) -> Array:
    """Between the given edges."""
    by_lines = np.add.reduceat(image[: lines[-1], : columns[-1]], lines[:-1])
    return np.add.reduceat(by_lines, columns[:-1], axis=1)


def edges(image: Array, grid: int) -> list[Array]:
    return [np.arange(min(size, grid) + 1) * size // min(size, grid) for size in image.shape]


def resize(image: Array) -> Array:
    down, across = (cubic_weights(size, SIDE) for size in image.shape)
    return np.asarray(down @ image @ across.T)


def illumination(images: Array) -> Array:
    values = images / images.mean(axis=(-2, -1), keepdims=True)
    values += 0.01
    return np.asarray(np.log(values, out=values))


def sift(image: Array) -> Array:
    def windows(size: int) -> Array:
        centres = np.arange(0, size, 4) + (size - 1) % 4 / 2
        distance = np.abs(np.arange(size) - centres[:, None]) / 1.75
        weights = np.exp(-(distance**2) / 2) * (distance <= 3)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    gradient = moved(image, 0, 1) - moved(image, 0, -1)
    gradient = gradient + 1j * (moved(image, 1, 0) - moved(image, -1, 0))
    along = (gradient * np.exp(-2j * np.pi * np.arange(8) / 8)[:, None, None]).real
    channels = np.maximum(0, along - 0.75 * np.abs(gradient))
    cells = windows(image.shape[0]) @ channels @ windows(image.shape[1]).T
    sums = cells.sum(axis=0)
    return np.asarray(np.sqrt(cells / (sums + 2 * sums.mean())).transpose(1, 2, 0))


def haar(image: Array) -> Array:
    lines, columns = edges(image, 16)
    features = []
    for high in 2 ** np.arange((len(lines) - 1).bit_length()):
        for wide in 2 ** np.arange((len(columns) - 1).bit_length()):
            cuts = lines[::high], columns[::wide]
            means = cell_sums(image, *cuts) / np.outer(*map(np.diff, cuts))
            for weights in map(np.array, CONTRASTS):
                if np.all(np.greater_equal(means.shape, weights.shape)):
                    blocks = np.lib.stride_tricks.sliding_window_view(means, weights.shape)
                    features.append(np.tensordot(blocks, weights).ravel())
    return np.concatenate(features)


def lbp(image: Array) -> Array:
    ring = [(-2, -2), (-2, 0), (-2, 2), (0, 2), (2, 2), (2, 0), (2, -2), (0, -2)]
    patterns = sum((moved(image, *offset) >= image) << bit for bit, offset in enumerate(ring))
    every = np.arange(256)
    uniform = np.bitwise_count(every ^ (every << 1 | every >> 7) % 256) <= 2
    bins = np.where(uniform, np.cumsum(uniform) - 1, 58)[patterns]
    counts = cell_sums(np.eye(59)[bins], *edges(image, 7))
    return np.asarray(np.sqrt(counts / counts.sum(axis=2, keepdims=True)))


def as_defined(definition: Callable[[Array], Array]) -> Check:
    def error(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
        every = len(data["x"]) // CHECKED
        values = [definition(image.astype(float)).ravel() for image in data["x"][::every]]
        mine = {"values": ours["values"][::every]}
        return SAME_VALUES.error(data, mine, {"values": np.array(values)})

    return Check("distance from the definition", 1e-3, error)


def opencv_resize(data: Arrays) -> Task:
    import cv2

    method = cv2.INTER_AREA if data["x"].shape[1] > SIDE else cv2.INTER_CUBIC
    return Task(
        lambda: [cv2.resize(image, (SIDE, SIDE), interpolation=method) for image in data["x"]],
        lambda images: {"values": np.reshape(images, (len(images), -1))},
    )


def numpy_illumination(data: Arrays) -> Task:
    return Task(
        lambda: illumination(data["x"]), lambda images: {"values": images.reshape(len(images), -1)}
    )


def mean_difference(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    return float(np.abs(ours["values"] - theirs["values"]).mean() / np.ptp(ours["values"]))


def mirrored(images: Array) -> list[Array]:
    return [images[..., ::-1]]


def shifted(images: Array) -> list[Array]:
    return [moved(images, *offset) for offset in ((0, 2), (0, -2), (2, 0), (-2, 0))]


def with_copied_probes(
    load: Callable[[], Arrays], copies: Callable[[Array], list[Array]]
) -> Arrays:
    """The labels are arbitrary, so that a probe's label is found only by way of its copy."""
    x = load()["x"]
    y = np.arange(len(x), dtype=np.int32) % CHECKED
    probes = copies(x[:CHECKED])
    labels = np.tile(y[:CHECKED], len(probes))
    return {"x": x, "y": y, "probes": np.concatenate(probes), "probe_labels": labels}


FOUND = Check(
    "copies that were not found",
    0,
    lambda data, ours, _: int(np.sum(ours["labels"] != data["probe_labels"])),
)
# The stage, its definition, its peers and how near to ours they must come.
STAGES = {
    "Resize": (
        resize,
        [PythonCall("OpenCV", opencv_resize)],
        [Check("mean difference, as a share of the range", 0.02, mean_difference)],
    ),
    "Illumination": (illumination, [PythonCall("NumPy", numpy_illumination)], []),
    "SIFT": (sift, [], []),
    "Haar": (haar, [], []),
    "LBP": (lbp, [], []),
}
COPIERS = {"Mirror": ("mirror", mirrored), "Shift": ("shift(max_rows=10000)", shifted)}

GROUP = Group.IMAGES
CASES = [
    Case(
        f"{title}, {name}",
        load,
        facespace_steps(title.lower(), "fit", "transform"),
        peers,
        [as_defined(definition), *checks],
    )
    for title, (definition, peers, checks) in STAGES.items()
    for name, load in IMAGES.items()
] + [
    Case(
        f"{title} and kNN fit, {name}",
        partial(with_copied_probes, load, copies),
        facespace_fit(f"{text} | knn"),
        [],
        [FOUND],
    )
    for title, (text, copies) in COPIERS.items()
    for name, load in IMAGES.items()
]
