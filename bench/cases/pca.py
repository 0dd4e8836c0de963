"""PCA to 95% of the variance, against the solver that scikit-learn picks by default, and to
50 components against its randomised solver."""

import numpy as np
from harness.case import Arrays, Case, Check, Group
from harness.checks import equal_values
from harness.datasets import COMMON, decaying
from harness.pipelines import facespace_fit
from harness.scikit import intelex, scikit_fit
from sklearn.decomposition import PCA

OURS = facespace_fit(
    "pca(variance=0.95)", lambda model: {"eigenvalues": model.array("pca", "variances")}
)
PEERS = [
    scikit_fit(name, make, lambda pca: {"eigenvalues": pca.explained_variance_})
    for name, make in [
        ("scikit-learn", lambda data: PCA(0.95)),
        ("scikit-learn-intelex", lambda data: intelex("decomposition.PCA", n_components=0.95)),
    ]
]


def shortfall(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """Both estimate each eigenvalue from below, so the larger estimate is the better."""
    mine, other = ours["eigenvalues"].ravel(), theirs["eigenvalues"]
    return float(np.max(1 - mine / other))


FIFTY = Case(
    "PCA to 50, float32 18000×4500",
    lambda: decaying(18000, 4500, 10),
    facespace_fit(
        "pca(components=50)", lambda model: {"eigenvalues": model.array("pca", "variances")}
    ),
    [
        scikit_fit(
            "scikit-learn randomised",
            lambda data: PCA(50, svd_solver="randomized", random_state=0),
            lambda pca: {"eigenvalues": pca.explained_variance_},
        )
    ],
    [Check("share by which an eigenvalue falls short of the peer's", 1e-5, shortfall)],
)
GROUP = Group.PROJECTING
CASES = [
    Case(f"PCA to 95%, {name}", load, OURS, PEERS, [equal_values("eigenvalues", 1e-6)])
    for name, load in COMMON.items()
]
CASES.append(FIFTY)
