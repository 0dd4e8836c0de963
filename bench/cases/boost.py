"""Gradient-boosted trees at equal settings. The bins differ, so accuracy is compared."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from harness.case import Arrays, Case, Group
from harness.classifiers import AS_ACCURATE, DATA, peer_fit
from harness.datasets import generated, tweets
from harness.pipelines import facespace_fit, facespace_predict
from harness.scikit import scikit_predict
from sklearn.ensemble import HistGradientBoostingClassifier

ROUNDS = 30
PIPELINE = f"boost(rounds={ROUNDS}, rate=0.1, min_leaf=20, features=1, samples=1, bins=255)"


def lightgbm() -> Any:
    return import_module("lightgbm").LGBMClassifier(n_estimators=ROUNDS, reg_lambda=1, verbose=-1)


def xgboost() -> Any:
    return import_module("xgboost").XGBClassifier(
        n_estimators=ROUNDS, learning_rate=0.1, max_leaves=31, max_depth=0, grow_policy="lossguide"
    )


SPARSE_PEERS: dict[str, Callable[[], Any]] = {"LightGBM": lightgbm, "XGBoost": xgboost}
PEERS = SPARSE_PEERS | {
    "scikit-learn": partial(
        HistGradientBoostingClassifier, max_iter=ROUNDS, l2_regularization=1, early_stopping=False
    )
}
INPUTS: list[tuple[str, Callable[[], Arrays], dict[str, Callable[[], Any]]]] = [
    ("generated 200000×100", partial(generated, 200000, 100, 2), PEERS),
    ("generated 100×10000", partial(generated, 100, 10000, 2), PEERS),
    ("generated 20000×100", DATA["generated 20000×100"], PEERS),
    ("sparse tweets 20000×60000", tweets, SPARSE_PEERS),
]
GROUP = Group.CLASSIFYING
CASES = [
    Case(
        f"Boost {task}, {name}",
        load,
        ours(PIPELINE),
        [peer(library, make) for library, make in peers.items()],
        [AS_ACCURATE],
    )
    for task, ours, peer in [
        ("fit", facespace_fit, peer_fit),
        ("predict", facespace_predict, scikit_predict),
    ]
    for name, load, peers in INPUTS
]
