"""Every method for tables on a tiny input and on Yale B, beside its peers.

A method with a module of its own brings its peers and checks from there. Those of the
classifiers have large doubles, so here they get floats.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.checks import SAME_VALUES
from harness.classifiers import AS_ACCURATE, standardized
from harness.datasets import DIGITS, TINY, YALE_B, Input, as_float32
from harness.pipelines import facespace_fit, facespace_steps
from harness.scikit import intelex
from sklearn import ensemble, impute, linear_model, naive_bayes, pipeline, preprocessing, svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from . import discretize, fisher_score, information, lda, lddr, mlp, pca, slda, standardize, vote
from .trees import TREE
from .wrapper import greedy

CAP = 10
Make = Callable[[], Any]


def peers(prepare: Callable[[Make, Arrays], Task], make: Make, fast: str) -> list[PythonCall]:
    """`fast` names the same estimator in scikit-learn-intelex, if it has one."""

    def accelerated() -> Any:
        settings = make().get_params()
        return intelex(fast, **settings)

    makers = {"scikit-learn": make} | ({"scikit-learn-intelex": accelerated} if fast else {})
    return [PythonCall(name, partial(prepare, each)) for name, each in makers.items()]


def transforming(make: Make, data: Arrays) -> Task:
    estimator = make()
    return Task(lambda: estimator.fit_transform(data["x"]), lambda values: {"values": values})


def with_gaps(load: Callable[[], Arrays]) -> Arrays:
    data = load()
    gaps = np.random.default_rng(0).random(data["x"].shape) < 0.05
    return data | {"x": np.where(gaps, np.nan, data["x"])}


PREPARERS: dict[str, tuple[str, Make]] = {
    "Unit": ("unit", preprocessing.Normalizer),
    "Impute": ("impute", partial(impute.SimpleImputer, strategy="median")),
    "Concat": (
        "concat([standardize], [unit])",
        lambda: pipeline.make_union(preprocessing.StandardScaler(), preprocessing.Normalizer()),
    ),
}


def preparing(size: Input) -> list[Case]:
    cases = [
        Case(
            f"{title}, {size.name}",
            partial(with_gaps, size.load) if text == "impute" else size.load,
            facespace_steps(text, "fit", "transform"),
            peers(transforming, make, ""),
            [SAME_VALUES],
        )
        for title, (text, make) in PREPARERS.items()
    ]
    return cases + like(size, standardize.CASES[0], discretize.CASES[-1])


def like(size: Input, *cases: Case) -> list[Case]:
    """Their own modules have the tiny input."""
    if size is TINY:
        return []
    return [
        replace(case, name=f"{case.name.partition(', ')[0]}, {size.name}", data=size.load)
        for case in cases
    ]


def ridge_task(make: Make, data: Arrays) -> Task:
    x, targets = data["x"], lddr.class_targets(data["y"])
    ridge = make().set_params(alpha=0.3 * x.var(axis=0).sum())
    return Task(lambda: ridge.fit(x, targets), lambda fitted: {"values": fitted.coef_})


def lpp_spread(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """The share of the scatter that lies within classes, over that on as many principal axes."""
    x, y = data["x"] - data["x"].mean(axis=0), data["y"]

    def within(values: Array) -> float:
        basis = np.linalg.qr(values).Q
        return float(sum(basis[y == c].var(axis=0).sum() * np.sum(y == c) for c in np.unique(y)))

    axes = np.linalg.eigh(x.T @ x).eigenvectors[:, -len(ours["components"]) :]
    return within(x @ ours["components"].T) / within(x @ axes)


def projecting(size: Input) -> list[Case]:
    ridge = Case(
        f"Ridge fit, {size.name}",
        size.load,
        facespace_fit(
            "ridge(scale=none)", lambda model: {"values": model.array("ridge", "components")}
        ),
        peers(ridge_task, linear_model.Ridge, "linear_model.Ridge"),
        [SAME_VALUES],
    )
    lpp = Case(
        f"LPP fit, {size.name}",
        standardized(size.load),
        facespace_fit(
            "lpp(scale=none)", lambda model: {"components": model.array("lpp", "components")}
        ),
        [],
        [Check("scatter within classes, against PCA's", 1, lpp_spread)],
    )
    sparse = [slda.case(size.name, size.load, 0.05)]
    if size is not TINY:
        sparse.append(lddr.case(size.name, size.load, 0.1))
    # skglm takes long to compile, and neither it nor the path has led in a row of LDDR's own.
    quick = [
        replace(
            case,
            peers=[peer for peer in case.peers if peer.name in ("glmnet", "scikit-learn")],
            cap_in_our_times=CAP if case.name.startswith("SLDA") else None,
        )
        for case in sparse
    ]
    # Shrinkage presumes that the features share their units.
    fisherfaces = [replace(case, data=standardized(size.load)) for case in like(size, lda.CASES[0])]
    return [*like(size, pca.CASES[0]), *fisherfaces, ridge, lpp, *quick]


def ldfs_residual(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """What the kept features leave of the class targets, over the median for random ones."""
    x, targets = data["x"] - data["x"].mean(axis=0), lddr.class_targets(data["y"])

    def residual(kept: Array) -> float:
        return float(np.sum((x[:, kept] @ np.linalg.lstsq(x[:, kept], targets)[0] - targets) ** 2))

    random, count = np.random.default_rng(0), len(ours["indices"])
    draws = [residual(random.permutation(x.shape[1])[:count]) for _ in range(9)]
    return residual(ours["indices"]) / float(np.median(draws))


def first_columns(load: Callable[[], Arrays], count: int) -> Arrays:
    data = load()
    return data | {key: np.ascontiguousarray(data[key][:, :count]) for key in ("x", "probes")}


def selecting(size: Input) -> list[Case]:
    picks, columns = min(10, size.features // 2), min(size.features, 20)
    ldfs = Case(
        f"LDFS, {size.name}, {picks} picks",
        size.load,
        facespace_fit(
            f"ldfs(k={picks})", lambda model: {"indices": model.array("ldfs", "indices")}
        ),
        [],
        [Check("residual against random features", 1, ldfs_residual)],
    )
    bins = partial(information.by_frequency, 10)
    criteria = [
        information.row(criterion, f"{size.name} in 10 bins", size.load, bins, picks)
        for criterion in information.CRITERIA
    ]
    load = standardized(partial(first_columns, size.load, columns))
    wrapper = greedy(f"{columns} columns of {size.name}", load, "forward", 2)
    return [*like(size, fisher_score.CASES[0]), ldfs, *criteria, wrapper]


def classifying_task(make: Make, data: Arrays) -> Task:
    warnings.simplefilter("ignore", ConvergenceWarning)
    estimator = make()
    return Task(
        lambda: estimator.fit(data["x"], data["y"]).predict(data["probes"]),
        lambda labels: {"labels": labels},
    )


def chance_margin(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """Holds ours to something even where every peer is stopped."""
    truth = data["probe_labels"]
    return float(np.bincount(truth).max() / max(1, np.sum(ours["labels"] == truth)))


CLASSIFIERS: dict[str, tuple[str, Make, str]] = {
    "Naive Bayes": ("naive_bayes", naive_bayes.GaussianNB, ""),
    "Logistic": ("logistic", linear_model.LogisticRegression, "linear_model.LogisticRegression"),
    "SVM": ("svm", svm.SVC, "svm.SVC"),
    "Tree": ("tree", partial(DecisionTreeClassifier, random_state=0), ""),
    "AdaBoost of 3": (
        "adaboost(rounds=3, min_split=10)",
        partial(ensemble.AdaBoostClassifier, TREE, n_estimators=3, random_state=0),
        "",
    ),
    "Forest": (
        "forest",
        partial(ensemble.RandomForestClassifier, n_jobs=-1, random_state=0),
        "ensemble.RandomForestClassifier",
    ),
    "MLP": (mlp.OURS, mlp.network, ""),
    "kNN": ("knn", partial(KNeighborsClassifier, 1), "neighbors.KNeighborsClassifier"),
    "Vote": (vote.PIPELINE, vote.committee, ""),
}


def classifying(name: str, load: Callable[[], Arrays]) -> list[Case]:
    cases = []
    for title, (text, make, fast) in CLASSIFIERS.items():
        rivals = peers(classifying_task, make, fast)
        cases.append(
            Case(
                f"{title} fit and predict, {name}",
                load,
                facespace_steps(text, "fit", "predict"),
                mlp.in_both_precisions(rivals[0]) if title == "MLP" else rivals,
                [AS_ACCURATE, Check("the largest class's share of our hits", 0.9, chance_margin)],
                cap_in_our_times=CAP,
            )
        )
    return cases


GROUP = Group.CLASSIFYING
CASES = [
    replace(case, group=group)
    for group, cases_on in {
        Group.PREPARING: preparing,
        Group.PROJECTING: projecting,
        Group.SELECTING: selecting,
    }.items()
    for size in (TINY, YALE_B)
    for case in cases_on(size)
] + [
    case
    for name, load in {
        TINY.name: standardized(TINY.load),
        DIGITS.name: standardized(DIGITS.load),
        f"{YALE_B.name} as float32": lambda: as_float32(standardized(YALE_B.load)()),
    }.items()
    for case in classifying(name, load)
]
