"""Projections of sparse counts. Peers get their targets before the clock starts."""

from functools import partial
from typing import Any

import numpy as np
from harness.calls import PythonCall, RCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.checks import equal_values
from harness.datasets import tweets
from harness.pipelines import facespace_fit
from harness.scikit import on_one_thread, scikit_fit
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, MultiTaskLasso, Ridge

from cases.lddr import GAP, NO_LIMIT, THRESHOLDS, TOLERANCES, class_targets

NAME = "sparse tweets 20000×60000"


def pca_case(count: int) -> Case:
    """TruncatedSVD does not centre, so it finds other axes."""
    peer = scikit_fit(
        "scikit-learn arpack",
        lambda data: PCA(count, svd_solver="arpack", tol=1e-4, random_state=0),
        lambda pca: {"eigenvalues": pca.explained_variance_},
    )
    ours = facespace_fit(
        f"pca(components={count})", lambda model: {"eigenvalues": model.array("pca", "variances")}
    )
    peers = [on_one_thread(peer), peer]
    return Case(f"PCA to {count}, {NAME}", tweets, ours, peers, [equal_values("eigenvalues", 1e-6)])


def components_of(stage: str, settings: str = "") -> PythonCall:
    return facespace_fit(
        stage + settings, lambda model: {"components": model.array(stage, "components")}
    )


def ridge_task(solver: str, data: Arrays) -> Task:
    x, targets = data["x"], class_targets(data["y"])
    variance = (x**2).mean(axis=0).sum() - np.sum(x.mean(axis=0) ** 2)
    ridge = Ridge(0.3 * variance, solver=solver, tol=float(data["tolerance"]))
    return Task(lambda: ridge.fit(x, targets), lambda fitted: {"components": fitted.coef_})


def weight_error(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    mine = ours["components"]
    return float(np.abs(mine - theirs["components"]).max() / np.abs(mine).max())


def sizes(stage: str, weights: Array) -> Array:
    """What the penalty sums: one for each feature in lddr, and for each weight in slda."""
    return np.asarray(np.linalg.norm(weights, axis=1) if stage == "lddr" else np.abs(weights))


def lasso_problem(stage: str, share: float) -> Arrays:
    data = tweets()
    x, targets = data["x"], class_targets(data["y"])
    if stage == "slda":
        basis = np.linalg.qr(targets[:, :-1])[0] * np.sqrt(len(targets))
        targets = basis @ np.linalg.svd((x.T @ basis).T, full_matrices=False)[0]
    mu = share * sizes(stage, x.T @ targets).max()
    return data | {"targets": np.asfortranarray(targets), "mu": np.array(mu)}


def relative_gap(stage: str, data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    x, targets, mu, weights = data["x"], data["targets"], data["mu"], theirs["components"].T
    fitted = x @ weights
    fitted -= fitted.mean(axis=0)
    targets = targets * np.copysign(1, np.sum(targets * fitted, axis=0))  # slda's signs are free
    residual = targets - fitted
    primal = np.sum(residual**2) / 2 + mu * sizes(stage, weights).sum()
    point = residual * np.minimum(1, mu / sizes(stage, x.T @ residual).max(axis=0))
    return float(1 - np.sum(point * (targets - point / 2)) / primal)


def lasso_task(lasso: Any, data: Arrays) -> Task:
    """Peers get the values by columns. Those of slda fit one target at a time."""
    x, targets = sparse.csc_matrix(data["x"]), data["targets"]
    lasso.set_params(
        alpha=float(data["mu"]) / len(targets),
        tol=float(data["tolerance"]),
        max_iter=NO_LIMIT // 1000,
    )

    def fit() -> Arrays:
        if "MultiTask" in type(lasso).__name__:
            return {"components": lasso.fit(x, targets).coef_}
        return {"components": np.array([lasso.fit(x, column).coef_ for column in targets.T])}

    return Task(fit, lambda fitted: fitted)


def skglm_task(name: str, data: Arrays) -> Task:
    import skglm  # here, so that no other worker waits for Numba

    task = lasso_task(getattr(skglm, name)(), data)
    task.run()  # compiles the solver
    return task


def lasso_case(stage: str, share: float) -> Case:
    estimator = MultiTaskLasso if stage == "lddr" else Lasso
    peers = [
        RCall("glmnet", "sparse_projections", f"glmnet_{stage}", tolerances=THRESHOLDS),
        PythonCall("scikit-learn", partial(lasso_task, estimator()), tolerances=TOLERANCES),
        PythonCall("skglm", partial(skglm_task, estimator.__name__), tolerances=TOLERANCES[1:]),
    ]
    return Case(
        f"{stage.upper()}, {NAME}, share {share}",
        partial(lasso_problem, stage, share),
        components_of(stage, f"(share={share}, tol={GAP}, scale=none)"),
        peers,
        [Check("relative duality gap", GAP, partial(relative_gap, stage))],
    )


RIDGE_PEERS = [
    PythonCall(f"scikit-learn {solver}", partial(ridge_task, solver), tolerances=TOLERANCES[3:])
    for solver in ("sparse_cg", "lsqr")
]
RIDGE = Case(
    f"Ridge, {NAME}",
    tweets,
    components_of("ridge", "(scale=none)"),
    [*map(on_one_thread, RIDGE_PEERS), *RIDGE_PEERS],
    [Check("difference, as a share of the largest weight", 1e-6, weight_error)],
)
GROUP = Group.PROJECTING
CASES = [
    pca_case(10),
    pca_case(100),
    RIDGE,
    *(lasso_case(stage, share) for stage in ("lddr", "slda") for share in (0.05, 0.005)),
]
