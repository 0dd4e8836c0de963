"""SLDA: minimise |XW - H|^2 / 2 + mu * sum |W_jk| to a relative duality gap of 1e-4.

Rows have unit length. Peers get H, and X centred and in column order, before the clock starts.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Arrays, Case, Check, Group
from harness.datasets import mat_file
from harness.pipelines import facespace_fit
from sklearn.linear_model import Lasso

from cases.lddr import GAP, NO_LIMIT, TOLERANCES, lasso_task, problem


def contrast_problem(load: Callable[[], Arrays], mu: float) -> Arrays:
    data = problem(load, mu)
    basis = np.linalg.qr(data["targets"][:, :-1])[0] * np.sqrt(len(data["y"]))
    targets = basis @ np.linalg.svd(basis.T @ data["centred"], full_matrices=False)[0]
    return data | {"targets": np.asfortranarray(targets)}


def relative_gap(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    x, targets, mu = data["centred"], data["targets"], data["mu"]
    weights = np.atleast_2d(theirs["components"]).T
    fitted = x @ weights
    targets = targets * np.copysign(1, np.sum(targets * fitted, axis=0))  # their signs are free
    residual = targets - fitted
    primal = np.sum(residual**2) / 2 + mu * np.abs(weights).sum()
    point = residual * np.minimum(1, mu / np.abs(x.T @ residual).max(axis=0))
    return float(1 - np.sum(point * (targets - point / 2)) / primal)


def skglm_task(data: Arrays) -> Task:
    import skglm  # here, so that no other worker waits for Numba

    x, targets = data["centred"], data["targets"]
    alpha, tolerance = float(data["mu"]) / len(x), float(data["tolerance"])
    lasso = skglm.Lasso(alpha, tol=tolerance, fit_intercept=False, max_iter=NO_LIMIT // 1000)

    def fit(columns: Any) -> Arrays:
        return {"components": np.array([lasso.fit(x, column).coef_ for column in columns])}

    fit(targets.T[:1])  # compiles the solver
    return Task(lambda: fit(targets.T), lambda fitted: fitted)


def case(name: str, load: Callable[[], Arrays], mu: float) -> Case:
    return Case(
        f"SLDA, {name}, μ {mu}",
        lambda: contrast_problem(load, mu),
        facespace_fit(
            f"slda(mu={mu}, tol={GAP})",
            lambda model: {"components": model.array("slda", "components")},
        ),
        [
            PythonCall("scikit-learn", partial(lasso_task, Lasso()), tolerances=TOLERANCES[3:]),
            PythonCall("skglm", skglm_task, tolerances=TOLERANCES[5:]),
        ],
        [Check("relative duality gap", GAP, relative_gap)],
    )


GROUP = Group.PROJECTING
CASES = [case("ORL 4 per person", lambda: mat_file("ORL_32x32.mat", 4), 0.05)]
