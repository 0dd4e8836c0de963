"""The matrix products and the reading that a method needs, as shares of the machine's limits."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .case import Array, Arrays
from .library import Fitted
from .results import Machine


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
    by_passes = text.startswith("pca(components=")  # a few components need no Gram matrix
    if stage not in COUNTS or by_passes or "|" in text or sparse.issparse(data["x"]):
        return {}
    count, size = COUNTS[stage]
    size = 4 if data["x"].dtype == np.float32 else size
    fit, predict = count(data, model())
    operations = fit * ("fit" in steps) + predict * ("predict" in steps)
    return {"operations": np.array([operations, size])}


def input_bytes(steps: Sequence[str], data: Arrays) -> Arrays:
    """What one pass over the input of each step reads."""
    inputs = [data["probes" if step == "predict" else "x"] for step in steps]
    parts = [part for x in inputs for part in stored_parts(x)]
    return {"input_bytes": np.array(sum(part.nbytes for part in parts))}


def stored_parts(x: Any) -> list[Array]:
    return [x.data, x.indices] if sparse.issparse(x) else [x]


def share_of_products(result: Arrays, seconds: float, machine: Machine) -> float | None:
    if "operations" not in result:
        return None
    operations, size = map(int, result["operations"])
    return operations / seconds / (machine.float_flops if size == 4 else machine.double_flops)


def share_of_bandwidth(result: Arrays, seconds: float, machine: Machine) -> float | None:
    if "input_bytes" not in result:
        return None
    return int(result["input_bytes"]) / seconds / machine.bandwidth
