"""Linear classifiers of sparse counts, to within 1e-4 of the least objective."""

from functools import partial

import numpy as np
from harness.calls import PythonCall, RCall, Task
from harness.case import Arrays, Case, Check, Group
from harness.datasets import tweets
from harness.library import Fitted
from harness.pipelines import facespace_fit
from harness.scikit import on_one_thread
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import facespace
from cases.logistic import GAP, LIBLINEAR, fit_case, log_scores, peer, read_model

NAME = "sparse tweets 20000×60000"
PATH = np.geomspace(3e-4, 0.3, 100).round(8)  # from about where the first weight leaves 0


def tweets_of(classes: int) -> Arrays:
    """Two classes are the largest and the rest."""
    data = tweets()
    if classes == 3:
        return data
    return data | {key: (data[key] == 1).astype(data[key].dtype) for key in ("y", "probe_labels")}


def net_problem(classes: int, l1_ratio: float, costs: list[float]) -> Arrays:
    settings = {"l1_ratio": l1_ratio, "costs": costs, "least_cost": PATH[0]}
    return tweets_of(classes) | {name: np.array(value) for name, value in settings.items()}


def read_net(model: Fitted) -> Arrays:
    text = model.model.describe()["pipeline"]
    return read_model(model) | {"c": np.array(float(text.split("c=")[1].split(",")[0]))}


def net_excess(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """At the cost that the contender chose."""
    x, y, ratio, c = data["x"], data["y"], float(data["l1_ratio"]), theirs["c"].item()
    precise = facespace.fit(f"logistic(c={c}, l1_ratio={ratio}, tol=1e-9)", x, y)
    weights = theirs["weights"]
    loss = -log_scores(x, theirs)[np.arange(len(y)), y].sum()
    penalty = ratio * np.abs(weights).sum() + (1 - ratio) * np.sum(weights**2) / 2
    return float((c * loss + penalty) / precise.arrays(0)["objective"] - 1)


def net_case(classes: int, costs: list[float]) -> Case:
    """saga takes minutes here."""
    work, listed = "fit" if len(costs) == 1 else "search", ",".join(map(str, costs))
    thresholds = [10.0**-power for power in range(5, 11)]
    return Case(
        f"Elastic net {work}, {NAME}, {classes} classes",
        partial(net_problem, classes, 0.5, costs),
        facespace_fit(f"logistic(c={{{listed}}}, l1_ratio=0.5, tol={GAP})", read_net),
        [RCall("glmnet", "sparse_linear", "glmnet_search", tolerances=thresholds)],
        [Check("relative excess of the objective", GAP, net_excess)],
    )


def svm_problem() -> Arrays:
    data = tweets_of(2)
    precise = facespace.fit("svm(kernel=linear, tol=1e-5)", data["x"], data["y"])
    return data | {"bound": precise.arrays(0)["objective"]}


def read_svm(model: Fitted) -> Arrays:
    """Its weights favour the first class, and are in its own unit."""
    weights = -model.array("svm", "weights")[0] / model.array("svm", "settings")[0]
    bias = -model.array("svm", "biases") - weights @ model.array("svm", "mean")
    return {"weights": weights, "bias": bias}


def liblinear_svm(data: Arrays) -> Task:
    svm = LinearSVC(loss="hinge", tol=float(data["tolerance"]), max_iter=10**6, random_state=0)
    return Task(
        lambda: svm.fit(data["x"], data["y"]),
        lambda fitted: {"weights": fitted.coef_[0], "bias": fitted.intercept_},
    )


def svm_excess(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    weights = theirs["weights"]
    margins = (2 * data["y"] - 1) * (data["x"] @ weights + theirs["bias"])
    return float((np.maximum(0, 1 - margins).sum() + weights @ weights / 2) / data["bound"] - 1)


SVM = Case(
    f"SVM linear fit, {NAME}, 2 classes",
    svm_problem,
    facespace_fit("svm(kernel=linear)", read_svm),
    [PythonCall("LIBLINEAR", liblinear_svm, tolerances=[0.1, 0.03, 0.01, 0.003, 0.001, 1e-4])],
    [Check("relative excess of the objective", GAP, svm_excess)],
)
NEWTON = on_one_thread(
    peer("scikit-learn newton-cg", partial(LogisticRegression, solver="newton-cg"))
)
GROUP = Group.CLASSIFYING
CASES = [
    fit_case(f"{NAME}, 2 classes", partial(tweets_of, 2), [*LIBLINEAR, NEWTON]),
    fit_case(f"{NAME}, 3 classes", tweets, [NEWTON]),
    *(net_case(classes, costs) for classes in (2, 3) for costs in ([1.0], PATH.tolist())),
    SVM,
]
