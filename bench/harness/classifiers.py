"""Fitting and predicting, for classifiers whose results are compared by held-out accuracy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .calls import PythonCall, Task
from .case import Arrays, Check
from .datasets import COMMON, TINY, mat_file
from .scikit import scikit_fit

# The tiny input is in cases/methods.py.
DATA: dict[str, Callable[[], Arrays]] = {
    **{name: load for name, load in COMMON.items() if name != TINY.name},
    "Isolet 1300×617": lambda: mat_file("tables/Isolet.mat", 50),
    "ALLAML 40×7129": lambda: mat_file("tables/ALLAML.mat", 20),
    "BASEHOCK 1600×4862": lambda: mat_file("tables/BASEHOCK.mat", 800),
}


def standardized(load: Callable[[], Arrays]) -> Callable[[], Arrays]:
    def scaled() -> Arrays:
        data = load()
        mean, spread = data["x"].mean(axis=0), data["x"].std(axis=0)
        spread[spread == 0] = 1
        return data | {key: (data[key] - mean) / spread for key in ("x", "probes")}

    return scaled


def peer_fit(name: str, make: Callable[[], Any]) -> PythonCall:
    """Times the fit of an estimator that is made in the worker. It gives the probes' "labels"."""

    def prepare(data: Arrays) -> Task:
        fit = scikit_fit(
            name, lambda _: make(), lambda model: {"labels": model.predict(data["probes"])}
        )
        return fit.prepare(data)

    return PythonCall(name, prepare)


def shortfall(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    """McNemar's statistic, from the probes that only one of the two gets right."""
    right, rival = (result["labels"] == data["probe_labels"] for result in (mine, theirs))
    return float((rival.sum() - right.sum()) / np.sqrt(max(1, np.sum(right != rival))))


AS_ACCURATE = Check("shortfall of accuracy in standard errors", 2.5, shortfall)
