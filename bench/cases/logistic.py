"""Logistic regression at c = 1, to within 1e-4 of the least objective, and its predictions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.classifiers import AS_ACCURATE, DATA, standardized
from harness.datasets import decaying
from harness.library import Fitted
from harness.pipelines import facespace_fit, facespace_predict
from harness.scikit import intelex, scikit_predict
from scipy.sparse import csr_array
from scipy.special import entr, log_softmax
from sklearn.linear_model import LogisticRegression

import facespace

GAP = 1e-4
TOLERANCES = [10.0**-power for power in range(4, 13)]


def read_model(model: Fitted) -> Arrays:
    weights, offsets, mean = (model.array("logistic", a) for a in ("components", "offsets", "mean"))
    return {"weights": weights, "intercepts": offsets - weights @ mean}


def log_scores(x: Array, fit: Arrays) -> Array:
    margins = x @ fit["weights"].T + fit["intercepts"]
    if margins.shape[1] == 1:
        margins = np.hstack([np.zeros_like(margins), margins])
    return np.asarray(log_softmax(margins, axis=1))


def with_bound(load: Callable[[], Arrays]) -> Arrays:
    """Adds the dual objective at a precise fit's scores: a lower bound on the objective."""
    data = load()
    x, y = data["x"], data["y"]
    fit = read_model(Fitted(facespace.fit("logistic(tol=1e-11)", x, y)))
    scores = np.exp(log_scores(x, fit))
    residuals = scores - np.eye(scores.shape[1])[y]
    assert np.abs(residuals.sum(axis=0)).max() < 1e-3, "the dual point is not feasible"
    residuals = residuals[:, 1:] if scores.shape[1] == 2 else residuals
    weights = x.T @ (residuals - residuals.mean(axis=0))
    return data | {"bound": np.array(entr(scores).sum() - np.sum(weights**2) / 2)}


def excess(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    loss = -log_scores(data["x"], theirs)[np.arange(len(data["y"])), data["y"]].sum()
    return float((loss + np.sum(theirs["weights"] ** 2) / 2) / data["bound"] - 1)


def peer(name: str, make: Callable[..., Any], tolerances: list[float] = TOLERANCES) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        estimator = make(tol=float(data["tolerance"]), max_iter=10**5)
        return Task(
            lambda: estimator.fit(data["x"], data["y"]),
            lambda fitted: {"weights": fitted.coef_, "intercepts": fitted.intercept_},
        )

    return PythonCall(name, prepare, tolerances=tolerances)


INTELEX = partial(intelex, "linear_model.LogisticRegression")
# For two classes. It penalises the intercept, but less so for a large scaling.
LIBLINEAR = [
    peer(
        f"LIBLINEAR {'dual' if dual else 'primal'}",
        partial(
            LogisticRegression, solver="liblinear", dual=dual, intercept_scaling=3, random_state=0
        ),
        [0.5, 0.1, 0.01, 0.001, *TOLERANCES[:3]],
    )
    for dual in (False, True)
]


def as_sparse(load: Callable[[], Arrays]) -> Arrays:
    data = load()
    return data | {key: csr_array(data[key], dtype=float) for key in ("x", "probes")}


def fit_case(name: str, load: Callable[[], Arrays], rivals: Sequence[PythonCall]) -> Case:
    """sag and saga are far slower here."""
    solvers = ["newton-cg", "lbfgs"] + ["newton-cholesky"] * name.startswith(
        ("generated", "float32 tall")
    )
    peers = [
        peer(f"scikit-learn {solver}", partial(LogisticRegression, solver=solver))
        for solver in solvers
    ]
    return Case(
        f"Logistic fit, {name}",
        partial(with_bound, load),
        facespace_fit(f"logistic(tol={GAP})", read_model),
        [*peers, *rivals],
        [Check("relative excess of the objective", GAP, excess)],
        cap_in_our_times=6,
    )


def predict_case(name: str, load: Callable[[], Arrays]) -> Case:
    return Case(
        f"Logistic prediction, {name}",
        load,
        facespace_predict("logistic"),
        [
            scikit_predict("scikit-learn", LogisticRegression),
            scikit_predict("scikit-learn-intelex", INTELEX),
        ],
        [AS_ACCURATE],
    )


GROUP = Group.CLASSIFYING
CASES = [
    *(
        fit_case(name, standardized(load), [peer("scikit-learn-intelex", INTELEX)])
        for name, load in DATA.items()
    ),
    *(
        fit_case(f"{name} as counts", partial(as_sparse, DATA[name]), LIBLINEAR)
        for name in DATA
        if "BASEHOCK" in name
    ),
    *(
        fit_case(
            f"float32 {kind} {rows}×{features}, {classes} classes",
            partial(decaying, rows, features, classes),
            [peer("scikit-learn-intelex", INTELEX), *(LIBLINEAR if classes == 2 else [])],
        )
        for kind, rows, features in [("tall", 50000, 500), ("wide", 2000, 10000)]
        for classes in (2, 10)
    ),
    *(predict_case(name, standardized(load)) for name, load in DATA.items()),
]
