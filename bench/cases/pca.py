"""PCA to 95% of the variance, against the solver that scikit-learn picks by default."""

from harness.case import Case, Group
from harness.checks import equal_values
from harness.datasets import COMMON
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
GROUP = Group.PROJECTING
CASES = [
    Case(f"PCA to 95%, {name}", load, OURS, PEERS, [equal_values("eigenvalues", 1e-6)])
    for name, load in COMMON.items()
]
