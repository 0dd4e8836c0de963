"""Fitting 20 bins and coding the training data."""

from collections.abc import Callable

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.datasets import cropped_yale, generated, mat_file
from harness.pipelines import facespace_steps
from sklearn.preprocessing import KBinsDiscretizer

BINS = 20


def yale_bytes() -> Arrays:
    data = cropped_yale()
    return data | {key: np.rint(data[key]).astype(np.uint8) for key in ("x", "probes")}


DATA: dict[str, Callable[[], Arrays]] = {
    "CroppedYale 2000×5236": cropped_yale,
    "CroppedYale as bytes": yale_bytes,
    "ALLAML": lambda: mat_file("tables/ALLAML.mat", 20),
    "generated 150×4": lambda: generated(150, 4, 3),
}


def ours(strategy: str) -> PythonCall:
    return facespace_steps(f"discretize(bins={BINS}, strategy={strategy})", "fit", "transform")


def scikit(strategy: str) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        binner = KBinsDiscretizer(BINS, encode="ordinal", strategy=strategy)
        return Task(lambda: binner.fit_transform(data["x"]), lambda c: {"values": c.astype("u1")})

    return PythonCall("scikit-learn", prepare)


def differing_share(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    """Columns with few values are left out: only facespace keeps those apart."""
    steps = np.count_nonzero(np.diff(np.sort(data["x"], axis=0), axis=0), axis=0)
    return float(np.mean((mine["values"] != theirs["values"])[:, steps >= BINS]))


def entropy(codes: Array) -> float:
    columns = codes.T.astype(np.uint8)
    shares = np.array([np.bincount(column, minlength=BINS) for column in columns]) / len(codes)
    return float(-np.sum(shares * np.log2(np.where(shares > 0, shares, 1))) / len(shares))


def lost_bits(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    return max(0.0, entropy(theirs["values"]) - entropy(mine["values"]))


def disorder(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    codes = np.take_along_axis(mine["values"], np.argsort(data["x"], axis=0), axis=0)
    return float(np.sum(codes[1:] < codes[:-1]))


# Rounding decides scikit-learn's bin for a value on an edge, and it drops bins at heavy ties.
STRATEGIES = {
    "width": ("uniform", [Check("share of differing codes", 0.005, differing_share)]),
    "frequency": (
        "quantile",
        [Check("bits of entropy lost", 1e-3, lost_bits), Check("codes out of order", 0, disorder)],
    ),
}
GROUP = Group.PREPARING
CASES = [
    Case(f"Discretize by {strategy}, {name}", load, ours(strategy), [scikit(theirs)], checks)
    for strategy, (theirs, checks) in STRATEGIES.items()
    for name, load in DATA.items()
]
