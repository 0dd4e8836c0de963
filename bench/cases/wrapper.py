"""Selecting by cross-validation: against scikit-learn's SequentialFeatureSelector, and after JMI on
madelon, where it must earn its cost."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Arrays, Case, Check, Group
from harness.classifiers import AS_ACCURATE, peer_fit
from harness.datasets import generated, mat_file
from harness.library import Data, Model, parse
from harness.pipelines import facespace_fit
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

KNN = "knn(k=5)"
FILTER = "jmi(k=20)"


def sequential(direction: str, size: int) -> Any:
    knn = KNeighborsClassifier(5)
    selector = SequentialFeatureSelector(knn, n_features_to_select=size, direction=direction)
    return make_pipeline(selector, knn)


def greedy(name: str, load: Callable[[], Arrays], direction: str, size: int) -> Case:
    ours = facespace_fit(f"wrapper([{KNN}], search={direction}, k={size}) | {KNN}")
    peer = peer_fit("scikit-learn", partial(sequential, direction, size))
    return Case(f"Wrapper {direction} to {size}, {name}", load, ours, [peer], [AS_ACCURATE])


def ten_splits(data: Arrays) -> Task:
    x, y = data["x"], data["y"]
    splits = list(StratifiedShuffleSplit(10, test_size=0.2, random_state=0).split(x, y))
    training = [Data(x[rows], y[rows]) for rows, _ in splits]

    def fit(selection: str) -> list[Model]:
        return [Model(parse(f"{selection} | {KNN}"), train) for train in training]

    def accuracies(models: list[Model]) -> list[float]:
        return [
            np.mean(model.predict(Data(x[rows]))["nearest"] == y[rows])
            for model, (_, rows) in zip(models, splits, strict=True)
        ]

    def read(models: list[Model]) -> Arrays:
        return {
            "kept": np.array([len(model.fitted().array("wrapper", "indices")) for model in models]),
            "accuracy": np.array(accuracies(models)),
            "filter_accuracy": np.array(accuracies(fit(FILTER))),
        }

    return Task(lambda: fit(f"{FILTER} | wrapper([{KNN}], search=backward)"), read)


WORTH_IT = [
    Check("most features kept", 20, lambda data, ours, theirs: ours["kept"].max()),
    Check("held-out error", 0.15, lambda data, ours, theirs: 1 - ours["accuracy"].mean()),
    Check(
        "accuracy lost against JMI alone",
        0,
        lambda data, ours, theirs: ours["filter_accuracy"].mean() - ours["accuracy"].mean(),
    ),
]
GROUP = Group.SELECTING
CASES = [
    greedy("generated 1000×30", lambda: generated(1000, 30, 10), "forward", 5),
    greedy("generated 150×12", lambda: generated(150, 12, 3), "backward", 4),
    Case(
        "Wrapper after JMI, 10 splits of madelon 2600×500",
        lambda: mat_file("tables/madelon.mat"),
        PythonCall("facespace", ten_splits),
        [],
        WORTH_IT,
    ),
]
