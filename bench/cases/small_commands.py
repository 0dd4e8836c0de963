"""The commands that have no module of their own, as whole processes on two sizes of input."""

import functools
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from harness.case import BUILD, Arrays, Case, Check, Group
from harness.commands import Command, facespace_command
from harness.datasets import TINY, YALE_B, Input
from sklearn.feature_selection import f_classif

import facespace

WORK = BUILD / "bench-commands"
PHOTOS, PICKS = 5, 3
SELECT_SCRIPT = """import sys, pandas
from sklearn.feature_selection import f_classif
table = pandas.read_csv(sys.argv[1])
labels = table.pop("label")
print((-f_classif(table, labels)[0]).argsort()[:int(sys.argv[2])].tolist())"""


def paths(**files: Any) -> Arrays:
    return {name: np.array(str(path)) for name, path in files.items()}


def run(*arguments: Any) -> None:
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)


@functools.cache
def table_files(size: Input) -> Arrays:
    data, folder = size.load(), WORK / size.name
    folder.mkdir(parents=True, exist_ok=True)
    table, model = folder / "table.csv", folder / "model.fsp"
    header = ",".join([*(f"f{column}" for column in range(size.features)), "label"])
    rows = np.column_stack([data["x"], data["y"]])
    np.savetxt(table, rows, "%.17g", ",", header=header, comments="")
    run(BUILD / "facespace", "train", table, "-p", "standardize | knn", "-o", model, "--quiet")
    return data | paths(table=table, model=model, values=folder / "values.npy")


@functools.cache
def face_files(people: int) -> Arrays:
    """A model of synthetic people, and one person more whom it does not know."""
    WORK.mkdir(exist_ok=True)
    folder, model = WORK / f"{people} people", WORK / f"{people} people.fsp"
    if not folder.exists():
        run(BUILD / "draw_faces", folder, str(people + 1), str(PHOTOS))
    run(
        BUILD / "facespace",
        "train",
        folder,
        "-o",
        model,
        "--exclude=synthetic02",
        "--quiet",
        "--embedder=none",
    )
    return paths(
        original=model, known=folder / "synthetic01/1.pgm", new=folder / "synthetic02/1.pgm"
    )


def wrong_picks(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    best = np.argsort(-f_classif(data["x"], data["y"])[0])[:PICKS]
    return float(not np.array_equal(theirs["picks"], best))


def transform_error(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    x, written = data["x"], np.load(str(ours["output"]))
    return float(np.abs(written - (x - x.mean(axis=0)) / x.std(axis=0)).max())


def expecting(
    name: str,
    load: Callable[[], Arrays],
    arguments: list[str],
    holds: Callable[[Any], bool],
) -> Case:
    """`holds` says whether the command's JSON is right."""
    ours = facespace_command(arguments, lambda output: {"right": np.array(holds(output))})
    wrong = Check("wrong answers", 0, lambda data, ours, _: float(not ours["right"]))
    return Case(name, load, ours, [], [wrong])


def on_table(size: Input) -> list[Case]:
    load = functools.partial(table_files, size)
    return [
        Case(
            f"`select`, CSV of {size.name}",
            load,
            facespace_command(
                ["select", "{table}", "-p", f"fisher_score(k={PICKS})"],
                lambda output: {"picks": np.array([one["index"] for one in output["features"]])},
            ),
            [
                Command(
                    "scikit-learn script",
                    [sys.executable, "-c", SELECT_SCRIPT, "{table}", str(PICKS)],
                    lambda output: {"picks": np.array(output)},
                )
            ],
            [Check("wrong rankings", 0, wrong_picks)],
        ),
        Case(
            f"`transform`, CSV of {size.name}",
            load,
            facespace_command(
                ["transform", "{model}", "{table}", "-o", "{values}"],
                lambda output: paths(output=output["output"]),
            ),
            [],
            [Check("distance from the standardized values", 1e-9, transform_error)],
        ),
        expecting(
            f"`inspect`, kNN model of {size.name}",
            load,
            ["inspect", "{model}"],
            lambda output: output["features"] == size.features and len(output["stages"]) == 2,
        ),
    ]


def on_faces(people: int) -> list[Case]:
    load, name = functools.partial(face_files, people), f"{people}×{PHOTOS} synthetic faces"
    return [
        expecting(
            f"`enroll`, {name}",
            load,
            ["enroll", "model.fsp", "new", "{new}"],
            lambda output: output["classes"] == people + 1 and "new" in output["class_names"],
        ),
        expecting(
            f"`forget`, {name}",
            load,
            ["forget", "model.fsp", "synthetic01"],
            lambda output: (
                output["classes"] == people - 1 and "synthetic01" not in output["class_names"]
            ),
        ),
        expecting(
            f"`verify`, {name}",
            load,
            ["verify", "model.fsp", "synthetic01", "{known}"],
            lambda output: output["predictions"][0]["label"] == "synthetic01",
        ),
    ]


GROUP = Group.COMMANDS
CASES = [
    *(case for size in (TINY, YALE_B) for case in on_table(size)),
    *(case for people in (4, 400) for case in on_faces(people)),
    expecting("`stages`", dict, ["stages"], lambda output: output == facespace.stages()),
]
