"""A tree and 20 boosted trees. Ties between splits fall differently, so accuracy is compared."""

from collections.abc import Callable

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Arrays, Case, Check
from harness.datasets import COMMON, mat_file
from harness.library import Data, facespace_fit
from harness.scikit import scikit_fit
from sklearn.base import BaseEstimator
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier


def ours(pipeline: str) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        probes = Data(data["probes"])
        fit = facespace_fit(pipeline, lambda model: {"labels": model.predict(probes)["nearest"]})
        return fit.prepare(data)

    return PythonCall("facespace", prepare)


def peer(estimator: BaseEstimator) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        fit = scikit_fit(
            "scikit-learn",
            lambda _: estimator,
            lambda model: {"labels": model.predict(data["probes"])},
        )
        return fit.prepare(data)

    return PythonCall("scikit-learn", prepare)


def shortfall(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    """McNemar's statistic, from the probes that only one of the two gets right."""
    right, rival = (result["labels"] == data["probe_labels"] for result in (mine, theirs))
    return float((rival.sum() - right.sum()) / np.sqrt(max(1, np.sum(right != rival))))


AS_ACCURATE = Check("shortfall of accuracy in standard errors", 2.5, shortfall)
TREE = DecisionTreeClassifier(min_samples_split=10, random_state=0)
METHODS = {
    "Tree": ("tree(min_split=10)", TREE),
    "AdaBoost": (
        "adaboost(rounds=20, min_split=10)",
        AdaBoostClassifier(TREE, n_estimators=20, random_state=0),
    ),
}
DATA: dict[str, Callable[[], Arrays]] = {
    **COMMON,
    "Isolet 1300×617": lambda: mat_file("tables/Isolet.mat", 50),
    "ALLAML 40×7129": lambda: mat_file("tables/ALLAML.mat", 20),
}
CASES = [
    Case(f"{method}, {name}", load, ours(pipeline), [peer(estimator)], [AS_ACCURATE])
    for method, (pipeline, estimator) in METHODS.items()
    for name, load in DATA.items()
    if method == "Tree" or "20000" not in name
]
