"""Grouping vectors by person, against average linkage that is told how many people there are."""

from ctypes import c_void_p

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import BUILD, Array, Arrays, Case, Check, Group
from harness.commands import Command
from harness.library import Data, call
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

import facespace

PEOPLE, PHOTOS, VALUES = 600, 10, 128
FILE = BUILD / "bench-clusters.npy"


def vectors() -> Arrays:
    random = np.random.default_rng(0)
    y = random.permutation(PEOPLE * PHOTOS) // PHOTOS
    x = random.standard_normal((PEOPLE, VALUES), np.float32)[y]
    x += 0.6 * random.standard_normal(x.shape, np.float32)
    np.save(FILE, x)
    return {"x": x, "y": y}


def named(clusters: Array | list[int]) -> Arrays:
    return {"clusters": np.asarray(clusters)}


def in_c(data: Arrays) -> Task:
    faces, clusters = Data(data["x"]), np.empty(len(data["x"]), np.int32)
    return Task(
        lambda: call("fsp_faces_cluster", faces, None, c_void_p(clusters.ctypes.data), None),
        lambda _: named(clusters),
    )


def in_python(data: Arrays) -> Task:
    return Task(
        lambda: facespace.cluster(data["x"]), lambda faces: named([face.cluster for face in faces])
    )


def linkage(data: Arrays) -> Task:
    estimator = AgglomerativeClustering(PEOPLE, metric="cosine", linkage="average")
    return Task(lambda: estimator.fit_predict(data["x"]), named)


COMMAND = Command(
    "Command",
    [str(BUILD / "facespace"), "cluster", str(FILE), "--json", "--quiet"],
    lambda output: named([face["cluster"] for face in output["faces"]]),
)
GROUP = Group.FACES
CASES = [
    Case(
        f"Cluster, generated {PEOPLE * PHOTOS}×{VALUES} as float32",
        vectors,
        PythonCall("facespace", in_c, interfaces=[COMMAND, PythonCall("Python", in_python)]),
        [PythonCall("scikit-learn", linkage)],
        [
            Check(
                "shortfall of the adjusted Rand index",
                0.01,
                lambda data, _, theirs: 1 - adjusted_rand_score(data["y"], theirs["clusters"]),
            )
        ],
    )
]
