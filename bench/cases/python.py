"""Methods through their estimators: a fit, then the output for the same rows.

A large row may take a tenth longer than the same C calls, and a 150×4 row no longer than
scikit-learn. Both sides share one process, in which NumPy's own BLAS has just been at work.
"""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import numpy as np
from harness.calls import Task
from harness.case import OWN_CALLS, Array, Arrays, Case, Check, Group
from harness.checks import SAME_LABELS
from harness.datasets import generated
from harness.library import Data, Model, Transformed, parse
from harness.local import LocalCall
from sklearn import (
    config_context,
    decomposition,
    discriminant_analysis,
    ensemble,
    feature_selection,
    impute,
    linear_model,
    naive_bayes,
    neighbors,
    pipeline,
    preprocessing,
    svm,
    tree,
)
from sklearn.base import is_classifier

TALL, WIDE, IMAGES = (20000, 200), (2000, 1000), (2000, 64, 64)

# A quick estimator of each kind, its arguments and the size of its large input.
LARGE: list[tuple[str, dict[str, Any], tuple[int, ...]]] = [
    ("Standardize", {}, TALL),
    ("Resize", {}, IMAGES),
    ("PCA", {}, TALL),
    ("JMI", {"k": 20}, WIDE),
    ("NaiveBayes", {}, TALL),
]

# AdaBoost, Forest, MLP and Wrapper would only repeat their rows in methods.py.
SMALL: list[tuple[str, dict[str, Any], Any]] = [
    (
        "Concat",
        {"members": ["standardize", "pca"]},
        pipeline.make_union(preprocessing.StandardScaler(), decomposition.PCA(0.95)),
    ),
    ("Impute", {}, impute.SimpleImputer(strategy="median")),
    ("Unit", {}, preprocessing.Normalizer()),
    ("Standardize", {}, preprocessing.StandardScaler()),
    ("Discretize", {}, preprocessing.KBinsDiscretizer(10, encode="ordinal")),
    ("PCA", {}, decomposition.PCA(0.95)),
    ("LDA", {}, discriminant_analysis.LinearDiscriminantAnalysis()),
    ("FisherScore", {"k": 2}, feature_selection.SelectKBest(k=2)),
    ("MI", {"k": 2}, feature_selection.SelectKBest(feature_selection.mutual_info_classif, k=2)),
    ("NaiveBayes", {}, naive_bayes.GaussianNB()),
    ("Logistic", {}, linear_model.LogisticRegression()),
    ("SVM", {}, svm.SVC()),
    ("Tree", {}, tree.DecisionTreeClassifier()),
    ("KNN", {}, neighbors.KNeighborsClassifier(1)),
    (
        "Vote",
        {"members": ["naive_bayes", "knn"]},
        ensemble.VotingClassifier(
            [("bayes", naive_bayes.GaussianNB()), ("knn", neighbors.KNeighborsClassifier(1))]
        ),
    ),
]


@functools.lru_cache(maxsize=1)
def samples(size: tuple[int, ...]) -> Arrays:
    if len(size) == 2:
        return generated(size[0], size[1], 3 if size[0] < 1000 else 10)
    pixels = np.random.default_rng(0).integers(0, 256, size, np.uint8)
    return {"x": pixels, "y": np.arange(len(pixels), dtype=np.int32) % 10}


def estimator(name: str, arguments: dict[str, Any]) -> Any:
    return getattr(importlib.import_module("facespace"), name)(**arguments)


def summary(output: Array) -> Arrays:
    """Row sums, as a selector's columns come in another order from C."""
    if output.ndim == 1:
        return {"labels": output}
    return {"sums": output.reshape(len(output), -1).sum(axis=1, dtype=float)}


def fit_and_apply(name: str, make: Callable[[], Any]) -> LocalCall:
    def prepare(data: Arrays) -> Task:
        x, y, made = data["x"], data["y"], make()
        method = made.predict if is_classifier(made) else made.transform
        square = np.ones((300, 300))
        square @ square

        def run() -> Any:
            # Other rows switch off scikit-learn's checks; here they are part of the cost.
            with config_context(assume_finite=False, skip_parameter_validation=False):
                made.fit(x, y)
                return method(x)

        return Task(run, summary)

    return LocalCall(name, prepare)


def c_calls(make: Callable[[], Any]) -> LocalCall:
    def prepare(data: Arrays) -> Task:
        x, y, made = data["x"], data["y"], make()
        spec = parse(made._text())
        if is_classifier(made):
            return Task(
                lambda: Model(spec, Data(x, y)).predict(Data(x)),
                lambda predictions: summary(predictions["nearest"]),
            )
        return Task(
            lambda: Transformed(Model(spec, Data(x, y)), Data(x)),
            lambda result: summary(result.arrays()["x"]),
        )

    return LocalCall(OWN_CALLS, prepare)


def difference(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    if "labels" in ours:
        return SAME_LABELS.error(data, ours, theirs)
    return float(np.abs(ours["sums"] - theirs["sums"]).max() / np.abs(theirs["sums"]).max())


def large(name: str, arguments: dict[str, Any], size: tuple[int, ...]) -> Case:
    make = functools.partial(estimator, name, arguments)
    return Case(
        f"Python {name}, {'×'.join(map(str, size))}",
        lambda: samples(size),
        fit_and_apply("facespace", make),
        [c_calls(make)],
        [Check("difference of the outputs", 1e-9, difference)],
        most_ratio=1.1,
    )


def small(name: str, arguments: dict[str, Any], peer: Any) -> Case:
    """The methods' own rows compare the results with scikit-learn's."""
    return Case(
        f"Python {name}, 150×4",
        lambda: samples((150, 4)),
        fit_and_apply("facespace", functools.partial(estimator, name, arguments)),
        [fit_and_apply("scikit-learn", lambda: peer)],
        [],
        most_ratio=1,
    )


GROUP = Group.ESTIMATORS
CASES = [
    *(large(*row) for row in sorted(LARGE, key=lambda row: row[2])),
    *(small(*row) for row in SMALL),
]
