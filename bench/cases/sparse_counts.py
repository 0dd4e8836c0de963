"""Scaling, selecting and naive Bayes on sparse counts of words."""

from collections.abc import Callable
from typing import Any

import numpy as np
from harness.calls import PythonCall, RCall, Task
from harness.case import Array, Arrays, Case, Check, Group
from harness.checks import SAME_LABELS, SAME_VALUES, equal_values
from harness.datasets import tweets
from harness.pipelines import facespace_fit, facespace_steps
from harness.scikit import scikit_fit
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import VarianceThreshold, f_classif, mutual_info_classif
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import Normalizer, StandardScaler

from .information import SAME_ORDER

TWEETS, COMMON_TERMS = "sparse tweets 20000×60000", "sparse tweets 20000×1000"
PICKS = 50


def common_terms() -> Arrays:
    """The information criteria's peers would take minutes on all terms, and praznik gigabytes."""
    data = tweets()
    kept = np.sort(np.argsort(-np.bincount(data["x"].nonzero()[1]), kind="stable")[:1000])
    columns = {
        key: sparse.csr_array(data[key][:, kept]).sorted_indices() for key in ("x", "probes")
    }
    return data | columns | {"picks": np.array(PICKS)}


def peer(call: Callable[[Arrays], Any], key: str) -> PythonCall:
    return PythonCall("scikit-learn", lambda data: Task(lambda: call(data), lambda got: {key: got}))


def scaling(title: str, pipeline: str, transformer: Any) -> Case:
    return Case(
        f"{title}, {TWEETS}",
        tweets,
        facespace_steps(pipeline, "fit", "transform"),
        [peer(lambda data: transformer.fit_transform(data["x"]), "values")],
        [SAME_VALUES],
    )


def reading(pipeline: str, *keys: str) -> PythonCall:
    stage = pipeline.partition("(")[0]
    return facespace_fit(pipeline, lambda model: {key: model.array(stage, key) for key in keys})


def fisher_scores(data: Arrays) -> Array:
    """The F statistic is a multiple of the Fisher score."""
    rows, classes = len(data["y"]), data["y"].max() + 1
    return np.asarray(f_classif(data["x"], data["y"])[0] * (classes - 1) / (rows - classes))


def score_error(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """Rare terms tie, so the kept features' scores are compared, and with the best there are."""
    if "indices" in theirs:  # our own result
        return float(abs(ours["scores"] - theirs["scores"]).max())
    scores = np.nan_to_num(theirs["scores"])
    best = -np.sort(-scores)[: len(ours["scores"])]
    return float(
        max(abs(ours["scores"] - other).max() for other in (scores[ours["indices"]], best))
    )


SAME_SCORES = Check("difference of scores", 1e-7, score_error)
GROUP = Group.PREPARING
CASES = [
    scaling("Unit length", "unit", Normalizer()),
    scaling("Equal totals", "normalize_total(total=1)", Normalizer("l1")),
    scaling("Tf-idf", "tfidf", TfidfTransformer()),
    Case(
        f"Standardize fit, {TWEETS}",
        tweets,
        reading("standardize", "scale"),
        [
            scikit_fit(
                "scikit-learn",
                lambda data: StandardScaler(with_mean=False),
                lambda scaler: {"scale": (scaler.var_ > 0) / scaler.scale_},
            )
        ],
        [equal_values("scale", 1e-9)],
    ),
    Case(
        f"Variance threshold, {TWEETS}",
        tweets,
        reading("variance_threshold", "indices"),
        [peer(lambda data: VarianceThreshold().fit(data["x"]).get_support(True), "indices")],
        [equal_values("indices", 0)],
        group=Group.SELECTING,
    ),
    Case(
        f"Fisher score, {TWEETS}",
        tweets,
        reading("fisher_score", "indices", "scores"),
        [peer(fisher_scores, "scores")],
        [SAME_SCORES],
        group=Group.SELECTING,
    ),
    Case(
        f"MI, {COMMON_TERMS}",
        common_terms,
        reading("mi(bins=256)", "indices", "scores"),
        [
            peer(
                lambda data: mutual_info_classif(data["x"], data["y"], discrete_features=True),
                "scores",
            )
        ],
        [SAME_SCORES],
        group=Group.SELECTING,
    ),
    *(
        Case(
            f"{criterion.upper()}, {COMMON_TERMS}, {PICKS} picks",
            common_terms,
            reading(f"{criterion}(k={PICKS}, bins=256)", "indices", "scores"),
            [RCall("praznik", "information", f"praznik_{criterion}")],
            [SAME_ORDER],
            group=Group.SELECTING,
        )
        for criterion in ("jmi", "mrmr", "cmim")
    ),
    Case(
        f"Naive Bayes, multinomial, {TWEETS}",
        tweets,
        facespace_steps("multinomial_bayes", "fit", "predict"),
        [
            peer(
                lambda data: MultinomialNB().fit(data["x"], data["y"]).predict(data["probes"]),
                "labels",
            )
        ],
        [SAME_LABELS],
        group=Group.CLASSIFYING,
    ),
]
