"""`predict`, `compare` and `embed` on everyday photos against dlib, on one thread. Each side is a
whole process. The calls from C and Python include starting the networks only on their first run."""

import functools
import json
import os
import shutil
import subprocess
from ctypes import byref, c_char_p, c_double, c_size_t
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import BUILD, Array, Arrays, Case, Check, Group, Skipped
from harness.commands import Command, facespace_command
from harness.datasets import data_path
from harness.library import Made, Photo, call, use_one_thread

import facespace

PEOPLE, ENROLLED, PROBES = 100, 2, 4  # the last two are photos per person
WORK = BUILD / "bench-networks"
DLIB = [
    *("env", "OPENBLAS_NUM_THREADS=1", os.environ.get("FACESPACE_PEER_DLIB", "")),
    str(Path(__file__).parents[1] / "dlib_peer.py"),
]
DOUBLINGS = {"dlib, no doubling": "0", "dlib as in face_recognition": "1"}
OUR_VECTORS, THEIR_VECTORS = WORK / "vectors.npy", WORK / "vectors.npz"


@functools.cache
def copy_photos() -> None:
    if not os.environ.get("FACESPACE_PEER_DLIB") or not os.environ.get("FACESPACE_MODELS"):
        raise Skipped("needs conda-forge's dlib, and the networks in FACESPACE_MODELS")
    people = (sorted(folder.iterdir()) for folder in sorted(data_path("lfw").glob("*/")))
    shutil.rmtree(WORK, ignore_errors=True)
    for photos in [each for each in people if len(each) >= ENROLLED + PROBES][:PEOPLE]:
        for number, photo in enumerate(photos[: ENROLLED + PROBES]):
            folder = WORK / ("known" if number < ENROLLED else "probes") / photo.parent.name
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(photo, folder / photo.name)


@functools.cache
def galleries() -> Arrays:
    copy_photos()
    known, ours, theirs = WORK / "known", WORK / "people.fsp", WORK / "people.npz"
    train = [str(BUILD / "facespace"), "train", str(known), "-o", str(ours), "--quiet"]
    subprocess.run(train, check=True, stdout=subprocess.DEVNULL)
    subprocess.run([*DLIB, "train", str(known), str(theirs)], check=True)
    files = {"ours": ours, "theirs": theirs, "all": WORK / "probes"}
    files["one"] = min(files["all"].glob("*/*"))
    return {name: np.array(str(path)) for name, path in files.items()}


def photos_right(output: Any) -> Arrays:
    """A photo may show other people too, so one right face is enough."""
    faces = output["predictions"]
    right = {face["input"] for face in faces if face["nearest"] == Path(face["input"]).parent.name}
    return {"right": np.array(len(right))}


def predicting(name: str, probes: str, check: Check) -> Case:
    return Case(
        f"Networks, `predict` of {name} on one thread",
        galleries,
        facespace_command(["predict", "{ours}", probes, "--threads", "1"], photos_right),
        [
            Command(peer, [*DLIB, "predict", probes, "{theirs}", doublings], photos_right)
            for peer, doublings in DOUBLINGS.items()
        ],
        [check],
    )


def pairs_of_neighbours() -> Arrays:
    """Each known photo with the next, so every other pair is of one person."""
    copy_photos()
    photos = sorted((WORK / "known").glob("*/*"))
    pairs = list(zip(photos, photos[1:] + photos[:1], strict=True))
    (WORK / "pairs.tsv").write_text("".join(f"{first}\t{second}\n" for first, second in pairs))
    truth = [first.parent == second.parent for first, second in pairs]
    return {"list": np.array(str(WORK / "pairs.tsv")), "same": np.array(truth)}


def answers(output: Any) -> Arrays:
    return {"same": np.array([bool(pair["same"]) for pair in output["pairs"]])}


def compare_in_c(data: Arrays) -> Task:
    use_one_thread()
    path, text = str(data["list"]).encode(), c_char_p()
    return Task(
        lambda: call("fsp_photos_compare_list", path, None, c_double(0), byref(text)),
        lambda _: answers(json.loads(text.value or b"")),
    )


def compare_in_python(data: Arrays) -> Task:
    return Task(
        lambda: facespace.compare_pairs(str(data["list"]), threads=1),
        lambda pairs: {"same": np.array([bool(pair) for pair in pairs])},
    )


def known_photos() -> Arrays:
    copy_photos()
    return {"folder": np.array(str(WORK / "known"))}


def matched(vectors: Array, people: Any) -> Arrays:
    """How many photos have their own person's other photo as their nearest."""
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    np.fill_diagonal(distances, np.inf)
    people = np.asarray(people)
    return {"right": np.sum(people[distances.argmin(axis=1)] == people)}


def our_vectors(output: Any) -> Arrays:
    return matched(np.load(OUR_VECTORS), [Path(f["input"]).parent.name for f in output["faces"]])


def their_vectors(_: Any) -> Arrays:
    saved = np.load(THEIR_VECTORS)
    return matched(saved["vectors"], [Path(path).parent.name for path in saved["paths"]])


def embed_in_c(data: Arrays) -> Task:
    use_one_thread()
    folder = Photo(str(data["folder"]).encode())

    def run() -> Made:
        vectors = Made()
        call("fsp_photos_embed", byref(folder), c_size_t(1), None, True, byref(vectors))
        return vectors

    return Task(run, lambda vectors: matched(vectors.arrays()["x"], vectors.arrays()["labels"]))


def embed_in_python(data: Arrays) -> Task:
    return Task(
        lambda: facespace.embed(str(data["folder"]), one_face=True, threads=1),
        lambda found: matched(found.vectors, found.labels),
    )


GROUP = Group.FACES
CASES = [
    predicting(
        f"{PEOPLE * PROBES} LFW photos",
        "{all}",
        Check(
            "errors beyond the peer's",
            0,
            lambda _, ours, theirs: float(theirs["right"] - ours["right"]),
        ),
    ),
    predicting(
        "one LFW photo",
        "{one}",
        Check("wrong names", 0, lambda _, __, theirs: float(1 - theirs["right"])),
    ),
    Case(
        f"Networks, `compare` of {PEOPLE * ENROLLED} pairs of LFW photos on one thread",
        pairs_of_neighbours,
        replace(
            facespace_command(["compare", "--pairs", "{list}", "--threads", "1"], answers),
            interfaces=[PythonCall("C", compare_in_c), PythonCall("Python", compare_in_python)],
        ),
        [
            Command(peer, [*DLIB, "compare", "{list}", doublings], answers)
            for peer, doublings in DOUBLINGS.items()
        ],
        [
            Check(
                "share of pairs answered wrongly",
                0.05,
                lambda data, _, theirs: float(np.mean(theirs["same"] != data["same"])),
            )
        ],
    ),
    Case(
        f"Networks, `embed` of {PEOPLE * ENROLLED} LFW photos on one thread",
        known_photos,
        replace(
            facespace_command(
                ["embed", "{folder}", "--one-face", "-o", str(OUR_VECTORS), "--threads=1"],
                our_vectors,
            ),
            interfaces=[PythonCall("C", embed_in_c), PythonCall("Python", embed_in_python)],
        ),
        [
            Command(
                peer, [*DLIB, "embed", "{folder}", str(THEIR_VECTORS), doublings], their_vectors
            )
            for peer, doublings in DOUBLINGS.items()
        ],
        [
            Check(
                "share of photos matched, short of the peer's",
                0.02,
                lambda _, ours, theirs: (
                    float(theirs["right"] - ours["right"]) / (PEOPLE * ENROLLED)
                ),
            )
        ],
    ),
]
