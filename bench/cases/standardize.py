"""Fitting each feature's mean and deviation."""

from harness.case import Case, Group
from harness.checks import equal_values
from harness.datasets import COMMON
from harness.pipelines import facespace_fit
from harness.scikit import scikit_fit
from sklearn.preprocessing import StandardScaler

OURS = facespace_fit(
    "standardize", lambda model: {key: model.array("standardize", key) for key in ("mean", "scale")}
)
PEER = scikit_fit(
    "scikit-learn",
    lambda data: StandardScaler(),
    lambda scaler: {"mean": scaler.mean_, "scale": 1 / scaler.scale_},
)
CHECKS = [equal_values("mean", 1e-9), equal_values("scale", 1e-9)]
GROUP = Group.PREPARING
CASES = [
    Case(f"Standardize fit, {name}", load, OURS, [PEER], CHECKS) for name, load in COMMON.items()
]
