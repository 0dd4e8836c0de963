"""Fitting 20 bins and coding the training data."""

from collections.abc import Callable
from ctypes import POINTER, byref, c_double, c_void_p, cast

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Array, Arrays, Case, Check
from harness.datasets import cropped_yale, generated, mat_file
from harness.library import Data, Model, Table, call, library, parse
from sklearn.preprocessing import KBinsDiscretizer

BINS = 20


def yale_bytes() -> Arrays:
    data = cropped_yale()
    return data | {key: np.rint(data[key]).astype(np.uint8) for key in ("x", "probes")}


DATA: dict[str, Callable[[], Arrays]] = {
    "CroppedYale 2000×5236": cropped_yale,
    "CroppedYale as bytes": yale_bytes,
    "Isolet": lambda: mat_file("tables/Isolet.mat", 45),
    "ALLAML": lambda: mat_file("tables/ALLAML.mat", 20),
    "generated 150×4": lambda: generated(150, 4, 3),
}


class Codes(c_void_p):
    def __init__(self, model: Model, data: Data) -> None:
        call("fsp_model_transform", model, data, byref(self))

    def __del__(self) -> None:
        library().fsp_data_free(self)

    def array(self) -> Array:
        library().fsp_data_table.restype = Table
        table = library().fsp_data_table(self)
        values = cast(table.reals, POINTER(c_double))
        return np.ctypeslib.as_array(values, (table.rows, table.features)).astype(np.uint8)


def ours(strategy: str) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        spec, train = parse(f"discretize(bins={BINS}, strategy={strategy})"), Data(data["x"])
        return Task(lambda: Codes(Model(spec, train), train), lambda c: {"codes": c.array()})

    return PythonCall("facespace", prepare)


def scikit(strategy: str) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        binner = KBinsDiscretizer(BINS, encode="ordinal", strategy=strategy)
        return Task(lambda: binner.fit_transform(data["x"]), lambda c: {"codes": c.astype("u1")})

    return PythonCall("scikit-learn", prepare)


def differing_share(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    """Columns with few values are left out: only facespace keeps those apart."""
    steps = np.count_nonzero(np.diff(np.sort(data["x"], axis=0), axis=0), axis=0)
    return float(np.mean((mine["codes"] != theirs["codes"])[:, steps >= BINS]))


def entropy(codes: Array) -> float:
    shares = np.array([np.bincount(column, minlength=BINS) for column in codes.T]) / len(codes)
    return float(-np.sum(shares * np.log2(np.where(shares > 0, shares, 1))) / len(shares))


def lost_bits(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    return max(0.0, entropy(theirs["codes"]) - entropy(mine["codes"]))


def disorder(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    codes = np.take_along_axis(mine["codes"], np.argsort(data["x"], axis=0), axis=0)
    return float(np.sum(codes[1:] < codes[:-1]))


# Rounding decides scikit-learn's bin for a value on an edge, and it drops bins at heavy ties.
STRATEGIES = {
    "width": ("uniform", [Check("share of differing codes", 0.005, differing_share)]),
    "frequency": (
        "quantile",
        [Check("bits of entropy lost", 1e-3, lost_bits), Check("codes out of order", 0, disorder)],
    ),
}
CASES = [
    Case(f"Discretize by {strategy}, {name}", load, ours(strategy), [scikit(theirs)], checks)
    for strategy, (theirs, checks) in STRATEGIES.items()
    for name, load in DATA.items()
]
