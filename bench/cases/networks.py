"""`predict` and `compare` on everyday photos against dlib, each a whole process on one thread."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from harness.case import BUILD, Arrays, Case, Check, Group, Skipped
from harness.commands import Command, facespace_command
from harness.datasets import data_path

PEOPLE, ENROLLED, PROBES = 100, 2, 4  # the last two are photos per person
WORK = BUILD / "bench-networks"
DLIB = [
    *("env", "OPENBLAS_NUM_THREADS=1", os.environ.get("FACESPACE_PEER_DLIB", "")),
    str(Path(__file__).parents[1] / "dlib_peer.py"),
]
DOUBLINGS = {"dlib as in face_recognition": "1", "dlib, no doubling": "0"}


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
        facespace_command(["compare", "--pairs", "{list}", "--threads", "1"], answers),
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
]
