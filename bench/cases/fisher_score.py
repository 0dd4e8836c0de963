"""Ranking by Fisher score, against scikit-learn's F statistic, which is a multiple of it."""

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.checks import equal_values
from harness.datasets import COMMON, decaying
from harness.pipelines import facespace_fit
from sklearn.feature_selection import f_classif


def f_statistic(data: Arrays) -> Task:
    rows, classes = len(data["y"]), data["y"].max() + 1

    def best_half(statistics: Array) -> Arrays:
        scores = statistics * (classes - 1) / (rows - classes)
        indices = np.argsort(-scores, kind="stable")[: (len(scores) + 1) // 2]
        return {"indices": indices, "scores": scores[indices]}

    return Task(lambda: f_classif(data["x"], data["y"])[0], best_half)


OURS = facespace_fit(
    "fisher_score(fraction=0.5)",
    lambda model: {key: model.array("fisher_score", key) for key in ("indices", "scores")},
)
PEER = PythonCall("scikit-learn", f_statistic)
CHECKS = [equal_values("indices", 0), equal_values("scores", 1e-6)]
GROUP = Group.SELECTING
CASES = [Case(f"Fisher score, {name}", load, OURS, [PEER], CHECKS) for name, load in COMMON.items()]


def score_difference(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """The peer sums in floats, which reorders features whose scores are nearly equal."""
    return float(np.abs(ours["scores"].ravel() / theirs["scores"] - 1).max())


CASES.append(
    Case(
        "Fisher score, float32 18000×4500",
        lambda: decaying(18000, 4500, 10),
        OURS,
        [PEER],
        [Check("relative difference of scores", 1e-4, score_difference)],
    )
)
