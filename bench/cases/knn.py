"""Predicting by the nearest neighbour, against each of scikit-learn's algorithms."""

from functools import partial

from harness.case import Case, Group
from harness.checks import SAME_LABELS
from harness.datasets import COMMON, generated
from harness.pipelines import facespace_predict
from harness.scikit import intelex, scikit_predict
from sklearn.neighbors import KNeighborsClassifier

# Brute force has threads of its own. The trees take theirs from n_jobs, which slows small searches.
PEERS = [
    scikit_predict(
        f"scikit-learn {algorithm}{' threaded' if jobs else ''}",
        partial(KNeighborsClassifier, 1, algorithm=algorithm, n_jobs=jobs),
    )
    for algorithm, jobs in [("brute", None), ("kd_tree", None), ("kd_tree", -1), ("ball_tree", -1)]
]
INTELEX = partial(intelex, "neighbors.KNeighborsClassifier", n_neighbors=1)
PEERS.insert(1, scikit_predict("scikit-learn-intelex", INTELEX))
DATA = {**COMMON, "generated 20000×4": lambda: generated(20000, 4, 10)}
GROUP = Group.CLASSIFYING
CASES = [
    Case(f"kNN predict, {name}", load, facespace_predict("knn(k=1)"), PEERS, [SAME_LABELS])
    for name, load in DATA.items()
]
