"""Trees and neighbours on sparse counts. Ties fall differently, and the checks allow for it."""

from functools import partial

import numpy as np
from harness.case import Arrays, Case, Check, Group
from harness.classifiers import AS_ACCURATE, peer_fit
from harness.datasets import tweets
from harness.pipelines import facespace_fit, facespace_predict
from harness.scikit import scikit_predict
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier


def excess_distance(metric: str, data: Arrays, mine: Arrays, theirs: Arrays) -> float:
    """The most by which the class that we name is further from a probe than the peer's."""
    members = (data["x"][data["y"] == label] for label in np.unique(data["y"]))
    nearest = np.array(
        [pairwise_distances_argmin_min(data["probes"], x, metric=metric)[1] for x in members]
    )
    probes = np.arange(nearest.shape[1])
    return float(np.max(nearest[mine["labels"], probes] - nearest[theirs["labels"], probes]))


NAME = "sparse tweets 20000×60000"
TREE = partial(DecisionTreeClassifier, random_state=0)
FOREST = partial(RandomForestClassifier, 20, n_jobs=-1, random_state=0)
GROUP = Group.CLASSIFYING
CASES = [
    Case(f"{task}, {NAME}", tweets, ours, [peer], [AS_ACCURATE])
    for task, ours, peer in [
        ("Tree", facespace_fit("tree"), peer_fit("scikit-learn", TREE)),
        ("Forest fit", facespace_fit("forest(trees=20)"), peer_fit("scikit-learn", FOREST)),
        (
            "Forest predict",
            facespace_predict("forest(trees=20)"),
            scikit_predict("scikit-learn", FOREST),
        ),
    ]
] + [
    Case(
        f"kNN predict, {metric}, {NAME}",
        tweets,
        facespace_predict(f"knn(metric={metric})"),
        [
            scikit_predict(
                "scikit-learn brute",
                partial(KNeighborsClassifier, 1, algorithm="brute", metric=metric),
            )
        ],
        [Check("excess distance to the named class", 1e-9, partial(excess_distance, metric))],
    )
    for metric in ("euclidean", "cosine")
]
