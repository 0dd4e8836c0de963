"""Face models against OpenCV's LBPH. facespace's answers include the test for strangers.

These rows use the descriptors alone, wherever they run; networks.py times the networks.
"""

import os
import subprocess
import sys
from ctypes import byref, c_void_p

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import BUILD, Arrays, Case, Check, Group
from harness.commands import Command, facespace_command
from harness.datasets import per_class, split
from harness.library import PREDICTION, Data, call
from harness.opencv import photos, read, recogniser

PROBES = 200
NO_NETWORK = "--embedder=none"
WORK = BUILD / "bench-faces"
SCRIPT = """import sys, cv2
model = cv2.face.LBPHFaceRecognizer_create()
model.read(sys.argv[1])
print(model.predict(cv2.imread(sys.argv[2], 0))[0])"""


def yale_crops() -> Arrays:
    paths, labels = photos("CroppedYale")
    data = split(read(paths), labels, per_class(labels, 10))
    kept = np.random.default_rng(0).permutation(len(data["probes"]))[:PROBES]
    return data | {"probes": data["probes"][kept], "probe_labels": data["probe_labels"][kept]}


def our_predictions(data: Arrays) -> Task:
    os.environ["FACESPACE_MODELS"] = "/nonexistent"  # this process is the contender's own
    model, probes, found = c_void_p(), Data(data["probes"]), np.empty(PROBES, PREDICTION)
    call("fsp_faces_fit", None, Data(data["x"], data["y"]), None, byref(model))
    return Task(
        lambda: call("fsp_model_predict", model, probes, c_void_p(found.ctypes.data), None),
        lambda _: {"labels": found["nearest"]},
    )


def lbph_predictions(data: Arrays) -> Task:
    model = recogniser("LBPH")
    model.train(list(data["x"]), data["y"])
    return Task(
        lambda: [model.predict(probe)[0] for probe in data["probes"]],
        lambda labels: {"labels": np.array(labels)},
    )


def extra_errors(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    truth = data["probe_labels"]
    return float(np.sum(ours["labels"] != truth) - np.sum(theirs["labels"] != truth))


def saved_models() -> Arrays:
    """Of images 1 to 5 of 20 people of att_faces, with a sixth as the probe."""
    paths = [p for p in photos("att_faces")[0] if int(p.stem) <= 5 and int(p.parent.name[1:]) <= 20]
    faces, ours, theirs = paths[0].parents[1], WORK / "people.fsp", WORK / "people.yml"
    WORK.mkdir(exist_ok=True)
    left_out = [f"--exclude={glob}" for glob in ("[6-9].pgm", "10.pgm", "s2[1-9]", "s[34]?")]
    train = [str(BUILD / "facespace"), "train", str(faces), "-o", str(ours), "--quiet", *left_out]
    subprocess.run([*train, NO_NETWORK], check=True, stdout=subprocess.DEVNULL)
    model = recogniser("LBPH")
    model.train(list(read(paths)), np.array([int(path.parent.name[1:]) for path in paths]))
    model.write(str(theirs))
    files = {"ours": ours, "theirs": theirs, "probe": faces / "s7" / "6.pgm"}
    sizes = {"bytes": np.array(ours.stat().st_size)}
    return {name: np.array(str(path)) for name, path in files.items()} | sizes


def crowd() -> Arrays:
    folder = WORK / "crowd"
    if not folder.exists():
        WORK.mkdir(exist_ok=True)
        subprocess.run([BUILD / "draw_faces", folder, "1000", "10"], check=True)
    return {"path": np.array(str(folder))}


GROUP = Group.FACES
CASES = [
    Case(
        f"Face model, {PROBES} probes of CroppedYale, 10 per person",
        yale_crops,
        PythonCall("facespace", our_predictions),
        [PythonCall("OpenCV LBPH", lbph_predictions)],
        [Check("errors beyond the peer's", 0, extra_errors)],
    ),
    Case(
        "Face model, `predict` of one crop, 100 photos",
        saved_models,
        facespace_command(
            ["predict", "{ours}", "{probe}"],
            lambda output: {"name": np.array(output["predictions"][0]["nearest"])},
        ),
        [
            Command(
                "OpenCV LBPH script",
                [sys.executable, "-c", SCRIPT, "{theirs}", "{probe}"],
                lambda output: {"name": np.array(f"s{output}")},
            )
        ],
        [
            Check("wrong names", 0, lambda data, _, theirs: float(theirs["name"] != "s7")),
            Check("the model's size in MB", 1.5, lambda data, *_: float(data["bytes"]) / 1e6),
        ],
    ),
    Case(
        "Face model, `train` on 1,000 synthetic people with 10 photos each",
        crowd,
        facespace_command(
            ["train", "{path}", "-o", "model.fsp", NO_NETWORK],
            lambda output: {"classes": np.array(output["classes"])},
        ),
        [],
        [Check("people missing", 0, lambda data, ours, _: 1000 - int(ours["classes"]))],
    ),
]
