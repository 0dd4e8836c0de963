"""LDDR: minimise |XW - H|^2 / 2 + mu * sum_j |w_j| to a relative duality gap of 1e-4.

Rows have unit length. Peers get H, and X centred and in column order, before the clock starts.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from harness.calls import PythonCall, RCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.datasets import (
    class_numbers,
    cropped_yale,
    data_path,
    generated,
    mat_file,
    per_class,
    split,
)
from harness.pipelines import facespace_fit
from sklearn.linear_model import MultiTaskLasso

GAP = 1e-4
NO_LIMIT = 10**7


def class_targets(y: Array) -> Array:
    shares = np.bincount(y) / len(y)
    return np.asarray(np.eye(len(shares))[y] / np.sqrt(shares) - np.sqrt(shares))


def cropped_yale_part(per_person: int) -> Arrays:
    """On all 2000 faces, the peers would have to run for many minutes."""
    data = cropped_yale()
    return split(data["x"], data["y"], per_class(data["y"], per_person))


def yale_faces() -> Arrays:
    """The original Yale set, at a quarter of its width and height."""
    import cv2  # here, so that no worker loads its threads

    paths = sorted(data_path("yalefaces").glob("subject*"))
    faces = (np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), np.float64) for path in paths)
    x = np.array([cv2.resize(f, (80, 61), interpolation=cv2.INTER_AREA).ravel() for f in faces])
    return {"x": x, "y": class_numbers(np.array([path.name.split(".")[0] for path in paths]))}


def problem(load: Callable[[], Arrays], mu: float) -> Arrays:
    data = load()
    x = data["x"] / np.linalg.norm(data["x"], axis=1, keepdims=True)
    return {
        "x": x,
        "y": data["y"],
        "centred": np.asfortranarray(x - x.mean(axis=0)),
        "targets": np.asfortranarray(class_targets(data["y"])),
        "mu": np.array(mu),
    }


def relative_gap(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """The dual point is the residual, scaled down until it is feasible."""
    x, targets, mu, weights = data["centred"], data["targets"], data["mu"], theirs["components"].T
    residual = targets - x @ weights
    primal = np.sum(residual**2) / 2 + mu * np.linalg.norm(weights, axis=1).sum()
    point = residual * min(1, mu / np.linalg.norm(x.T @ residual, axis=1).max())
    dual = np.sum(point * targets) - np.sum(point**2) / 2
    return float((primal - dual) / primal)


def lasso_task(estimator: Any, data: Arrays) -> Task:
    x, targets = data["centred"], data["targets"]
    estimator.set_params(
        alpha=float(data["mu"]) / len(x),
        tol=float(data["tolerance"]),
        fit_intercept=False,
        copy_X=False,
        max_iter=NO_LIMIT,
    )
    return Task(lambda: estimator.fit(x, targets), lambda fitted: {"components": fitted.coef_})


def skglm_task(data: Arrays) -> Task:
    import skglm  # here, so that no other worker waits for Numba

    # A small problem compiles the solver.
    small = problem(lambda: generated(30, 20, 3), 0.1) | {"tolerance": np.array(1e-8)}
    lasso_task(skglm.MultiTaskLasso(), small).run()
    return lasso_task(skglm.MultiTaskLasso(), data)


TOLERANCES = [10.0**-power for power in range(1, 13)]
# glmnet's threshold bounds a squared step.
THRESHOLDS = [10.0**-power for power in range(4, 26, 2)]
PEERS = [
    RCall("glmnet", "lddr", "glmnet_direct", tolerances=THRESHOLDS),
    RCall("glmnet along a path", "lddr", "glmnet_path", tolerances=THRESHOLDS),
    PythonCall("scikit-learn", partial(lasso_task, MultiTaskLasso()), tolerances=TOLERANCES),
    PythonCall("skglm", skglm_task, tolerances=TOLERANCES[1:]),
]


def case(name: str, load: Callable[[], Arrays], mu: float) -> Case:
    return Case(
        f"LDDR, {name}, μ {mu}",
        lambda: problem(load, mu),
        facespace_fit(
            f"lddr(mu={mu}, tol={GAP})",
            lambda model: {"components": model.array("lddr", "components")},
        ),
        PEERS,
        [Check("relative duality gap", GAP, relative_gap)],
        cap_in_our_times=30,
    )


GROUP = Group.PROJECTING
CASES = [
    case("ORL 4 per person", lambda: mat_file("ORL_32x32.mat", 4), 0.1),
    case("Yale B 20 per person", lambda: mat_file("YaleB_32x32.mat", 20), 0.1),
    case("Yale B 30 per person", lambda: mat_file("YaleB_32x32.mat", 30), 0.5),
    case("CroppedYale 10 per person", lambda: cropped_yale_part(10), 0.1),
    case("yalefaces 164×4880", yale_faces, 0.1),
    case("colon 62×2000", lambda: mat_file("tables/colon.mat"), 0.1),
    case("ALLAML 72×7129", lambda: mat_file("tables/ALLAML.mat"), 0.1),
    case("Isolet 1560×617", lambda: mat_file("tables/Isolet.mat"), 0.1),
    case("madelon 2600×500", lambda: mat_file("tables/madelon.mat"), 0.1),
    case("BASEHOCK 1993×4862", lambda: mat_file("tables/BASEHOCK.mat"), 0.1),
    case("generated 150×4", lambda: generated(150, 4, 3), 0.1),
]
