"""Fitting LDA, against each of scikit-learn's solvers.

Its svd solver cannot shrink the scatter, so the subspaces differ. facespace's directions are
checked against their definition, and must serve held-out rows as well as each peer's.
"""

import numpy as np
from harness.calls import PythonCall
from harness.case import Array, Arrays, Case, Check, Group
from harness.datasets import COMMON
from harness.pipelines import facespace_fit
from harness.scikit import scikit_fit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

# Light, to come near the svd solver, which has none. It does not change our time.
SHRINKAGE = 0.01


def stray_share(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """For a discriminant direction w, (Sw + ridge I) w lies in the span of the class means."""
    x, y, directions = data["x"] - data["x"].mean(axis=0), data["y"], ours["components"].T
    means = np.array([x[y == label].mean(axis=0) for label in np.unique(y)])
    within = x - means[y]
    ridge = SHRINKAGE * np.sum(within**2) / min(len(x) - 1, x.shape[1])
    images = within.T @ (within @ directions) + ridge * directions
    span = np.linalg.qr(means[1:].T).Q
    return float(np.linalg.norm(images - span @ (span.T @ images)) / np.linalg.norm(images))


def accuracy(data: Arrays, components: Array) -> float:
    """Of a classifier that depends on the subspace alone, not on its basis."""
    classifier = LinearDiscriminantAnalysis().fit(data["x"] @ components.T, data["y"])
    return float(classifier.score(data["probes"] @ components.T, data["probe_labels"]))


def accuracy_lost(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    return accuracy(data, theirs["components"]) - accuracy(data, ours["components"])


def peer(solver: str) -> PythonCall:
    def make(data: Arrays) -> LinearDiscriminantAnalysis:
        singular = solver != "svd" and data["x"].shape[0] <= data["x"].shape[1]
        return LinearDiscriminantAnalysis(solver=solver, shrinkage=SHRINKAGE if singular else None)

    return scikit_fit(f"scikit-learn {solver}", make, lambda lda: {"components": lda.coef_})


OURS = facespace_fit(
    f"lda(shrinkage={SHRINKAGE}, scale=none)",
    lambda model: {"components": model.array("lda", "components")},
)
PEERS = [peer(solver) for solver in ("svd", "lsqr", "eigen")]
CHECKS = [
    Check("share of the directions outside their definition", 1e-6, stray_share),
    Check("held-out accuracy lost", 0.02, accuracy_lost),
]
GROUP = Group.PROJECTING
CASES = [Case(f"LDA fit, {name}", load, OURS, PEERS, CHECKS) for name, load in COMMON.items()]
