"""Fitting naive Bayes and predicting the probes, on real values and on codes."""

import functools
from collections.abc import Callable

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Arrays, Case, Check, Group
from harness.checks import SAME_LABELS
from harness.pipelines import facespace_steps
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import facespace

from .discretize import BINS, DATA


def with_unit_variances(load: Callable[[], Arrays]) -> Arrays:
    """Makes scikit-learn's one variance floor equal to facespace's floor for each feature."""
    data = load()
    if data["x"].dtype == np.uint8:
        return data
    return data | {key: data[key] / data["x"].std(axis=0) for key in ("x", "probes")}


def with_codes(load: Callable[[], Arrays]) -> Arrays:
    """Codes from 0 without gaps, which discretize leaves as they are."""
    data = load()
    bins = facespace.fit(f"discretize(bins={BINS})", data["x"])
    return data | {key: bins.transform(data[key]).astype(np.uint8) for key in ("x", "probes")}


def ours(pipeline: str) -> PythonCall:
    return facespace_steps(pipeline, "fit", "predict")


def scikit(estimator: BaseEstimator) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        return Task(
            lambda: estimator.fit(data["x"], data["y"]).predict(data["probes"]),
            lambda labels: {
                "labels": labels,
                "joint": estimator.predict_joint_log_proba(data["probes"]),
            },
        )

    return PythonCall("scikit-learn", prepare)


def lost_likelihood(data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    """Small counts can tie exactly, and then either label is right."""
    if "joint" not in theirs:
        return 0.0 if np.array_equal(mine["labels"], theirs["labels"]) else np.inf
    chosen = np.take_along_axis(theirs["joint"], mine["labels"][:, None], axis=1)
    return float(np.max(theirs["joint"] - chosen))


GROUP = Group.CLASSIFYING
CASES = [
    Case(
        f"Naive Bayes, Gaussian, {name}",
        functools.partial(with_unit_variances, load),
        ours("naive_bayes"),
        [scikit(GaussianNB())],
        [SAME_LABELS],
    )
    for name, load in DATA.items()
] + [
    # A table of bytes counts as real values, so facespace's time includes finding the codes again.
    Case(
        f"Naive Bayes, counts, {name}",
        functools.partial(with_codes, load),
        ours(f"discretize(bins={BINS}) | naive_bayes"),
        [scikit(CategoricalNB())],
        [Check("log-likelihood lost", 1e-5, lost_likelihood)],
    )
    for name, load in DATA.items()
    if "bytes" not in name
]
