"""PCA to 95% of the variance, against the solver that scikit-learn picks by default."""

from harness.case import Case
from harness.checks import equal_values
from harness.datasets import COMMON
from harness.library import facespace_fit
from harness.scikit import scikit_fit
from sklearn.decomposition import PCA

OURS = facespace_fit(
    "pca(variance=0.95)", lambda model: {"eigenvalues": model.array("pca", "variances")}
)
PEER = scikit_fit(
    "scikit-learn", lambda data: PCA(0.95), lambda pca: {"eigenvalues": pca.explained_variance_}
)
CASES = [
    Case(f"PCA to 95%, {name}", load, OURS, [PEER], [equal_values("eigenvalues", 1e-6)])
    for name, load in COMMON.items()
]
