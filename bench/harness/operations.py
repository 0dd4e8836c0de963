"""The matrix products that a method needs, as a share of what this machine's BLAS can do."""

import functools
import time
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from .case import Arrays
from .library import Fitted

PEAK_SIDE, PEAK_RUNS = 1500, 5


def gram(data: Arrays, model: Fitted) -> tuple[int, int]:
    return data["x"].size * min(data["x"].shape), 0


def distances(data: Arrays, model: Fitted) -> tuple[int, int]:
    return 0, 2 * data["x"].size * len(data["probes"])


def kernel_rows(data: Arrays, model: Fitted) -> tuple[int, int]:
    vectors = int(model.array("svm", "support_vectors"))
    return vectors * data["x"].size, 2 * vectors * data["probes"].size


def layers(data: Arrays, model: Fitted) -> tuple[int, int]:
    """Of one hidden layer. No gradient flows back to the input."""
    rows, features = data["x"].shape
    first, second = 100 * features, 100 * (int(data["y"].max()) + 1)
    epochs = int(model.array("mlp", "epochs"))
    return epochs * rows * (4 * first + 6 * second), 2 * len(data["probes"]) * (first + second)


# The operations of a fit and of a prediction, and the bytes of their numbers.
COUNTS: dict[str, tuple[Callable[[Arrays, Fitted], tuple[int, int]], int]] = {
    "pca": (gram, 8),
    "lda": (gram, 8),
    "ridge": (gram, 8),
    "svm": (kernel_rows, 8),
    "knn": (distances, 8),
    "mlp": (layers, 4),
}


def counted(text: str, steps: Sequence[str], data: Arrays, model: Callable[[], Fitted]) -> Arrays:
    """Empty unless the pipeline is one such method, on dense data."""
    stage = text.partition("(")[0]
    if stage not in COUNTS or "|" in text or sparse.issparse(data["x"]):
        return {}
    count, size = COUNTS[stage]
    size = 4 if data["x"].dtype == np.float32 else size
    fit, predict = count(data, model())
    operations = fit * ("fit" in steps) + predict * ("predict" in steps)
    return {"operations": np.array([operations, size])}


@functools.cache
def peak(size: int) -> float:
    """Operations a second in NumPy's product of two large matrices, on every core."""
    square, seconds = np.ones((2, PEAK_SIDE, PEAK_SIDE), f"f{size}"), []
    product = np.ones_like(square[0])
    for _ in range(PEAK_RUNS):
        start = time.perf_counter()
        np.matmul(square[0], square[1], out=product)
        seconds.append(time.perf_counter() - start)
    return 2 * PEAK_SIDE**3 / min(seconds)


def share_of_peak(result: Arrays, seconds: float) -> float | None:
    if "operations" not in result:
        return None
    operations, size = map(int, result["operations"])
    return operations / seconds / peak(size)
