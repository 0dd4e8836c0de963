"""A network of 100 hidden units: a fixed number of epochs, and predicting the probes."""

import warnings

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Arrays, Case, Group
from harness.classifiers import AS_ACCURATE, DATA, peer_fit, standardized
from harness.pipelines import facespace_fit, facespace_predict
from harness.scikit import scikit_predict
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

EPOCHS = 20
OURS = f"mlp(epochs={EPOCHS}, patience={EPOCHS}, batch=200, validation=0)"


def network() -> MLPClassifier:
    warnings.simplefilter("ignore", ConvergenceWarning)
    return MLPClassifier(max_iter=EPOCHS, n_iter_no_change=EPOCHS, random_state=0)


def in_both_precisions(peer: PythonCall) -> list[PythonCall]:
    """scikit-learn works in the precision of its input, which is converted before the clock."""

    def prepare(data: Arrays) -> Task:
        return peer.prepare(data | {key: data[key].astype(np.float32) for key in ("x", "probes")})

    return [peer, PythonCall(f"{peer.name}, float32", prepare)]


GROUP = Group.CLASSIFYING
CASES = [
    Case(
        f"MLP, {task}, {name}",
        standardized(load),
        ours,
        in_both_precisions(peer),
        [AS_ACCURATE],
    )
    for task, ours, peer in (
        (f"{EPOCHS} epochs", facespace_fit(OURS), peer_fit("scikit-learn", network)),
        ("predict", facespace_predict(OURS), scikit_predict("scikit-learn", network)),
    )
    for name, load in DATA.items()
]
