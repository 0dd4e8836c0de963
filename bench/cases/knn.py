"""Predicting by the nearest neighbour, against each of scikit-learn's algorithms and faiss."""

from functools import partial

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import Array, Arrays, Case, Group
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


def flat_index(data: Arrays) -> Task:
    import faiss

    index = faiss.IndexFlatL2(data["x"].shape[1])
    index.add(data["x"])
    return Task(
        lambda: index.search(data["probes"], 1), lambda found: {"labels": data["y"][found[1][:, 0]]}
    )


def large_floats(rows: int, features: int, probes: int) -> Arrays:
    """Like `generated`, in single precision throughout."""
    random = np.random.default_rng(0)

    def normal(shape: tuple[int, ...]) -> Array:
        return random.standard_normal(shape, np.float32)

    y = np.arange(rows + probes, dtype=np.int32) % 10
    x = (normal((10, 40))[y] + normal((len(y), 40))) @ normal((40, features))
    x += normal(x.shape)
    return {"x": x[:rows], "y": y[:rows], "probes": x[rows:], "probe_labels": y[rows:]}


DATA = {**COMMON, "generated 20000×4": lambda: generated(20000, 4, 10)}
GROUP = Group.CLASSIFYING
CASES = [
    Case(f"kNN predict, {name}", load, facespace_predict("knn(k=1)"), PEERS, [SAME_LABELS])
    for name, load in DATA.items()
]
CASES += [
    Case(
        f"kNN predict {probes}, float32 {rows}×{features}",
        partial(large_floats, rows, features, probes),
        facespace_predict("knn(k=1)"),
        [PythonCall("faiss", flat_index)],
        [SAME_LABELS],
    )
    for rows, features in [(1_000_000, 128), (18000, 4500)]
    for probes in (1, 100)
]
