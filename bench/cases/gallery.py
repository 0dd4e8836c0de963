"""A gallery of many people with one generated vector each, against one of a tenth as many."""

import subprocess
from collections.abc import Callable
from ctypes import byref, c_void_p
from dataclasses import replace
from functools import partial

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import BUILD, Array, Arrays, Case, Check, Contender, Group
from harness.commands import facespace_command
from harness.library import PREDICTION, Data, call, library

PEOPLE, SIZE, PROBES = 100_000, 128, 100
PROBE_SECONDS, ENROLMENT_SECONDS = 0.005, 1
WORK = BUILD / "bench-gallery"


def saved_gallery(vectors: Array) -> str:
    table, model = WORK / f"{len(vectors)}.npz", WORK / f"{len(vectors)}.fsp"
    np.savez(table, X=vectors, y=np.arange(len(vectors)))
    train = ["train", str(table), "--false-accept", "1%", "-o", str(model), "--quiet"]
    subprocess.run([BUILD / "facespace", *train], check=True, stdout=subprocess.DEVNULL)
    table.unlink()
    return str(model)


def galleries() -> Arrays:
    """The probes are noisy copies of the first people's vectors."""
    WORK.mkdir(exist_ok=True)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(PEOPLE, SIZE)).astype(np.float32)
    probes = vectors[:PROBES] + 0.3 * random.normal(size=(PROBES, SIZE))
    newcomer = random.normal(size=SIZE) + 0.3 * random.normal(size=(3, SIZE))
    np.save(WORK / "probes.npy", probes)
    np.save(WORK / "newcomer.npy", newcomer)
    paths = {
        "whole": saved_gallery(vectors),
        "tenth": saved_gallery(vectors[: PEOPLE // 10]),
        "probe_file": str(WORK / "probes.npy"),
        "newcomer_file": str(WORK / "newcomer.npy"),
    }
    sizes = [(WORK / f"{people}.fsp").stat().st_size for people in (PEOPLE, PEOPLE // 10)]
    arrays = {"probes": probes, "newcomer": newcomer, "file_growth": np.array(sizes[0] / sizes[1])}
    return arrays | {name: np.array(path) for name, path in paths.items()}


def loaded(path: object) -> c_void_p:
    model = c_void_p()
    call("fsp_model_load", str(path).encode(), byref(model))
    return model


def labels_of(model: c_void_p, probes: Data) -> Arrays:
    found = np.empty(probes.rows, PREDICTION)
    call("fsp_model_predict", model, probes, c_void_p(found.ctypes.data), None)
    return {"labels": found["label"]}


def probing(count: int, gallery: str, data: Arrays) -> Task:
    model, probes = loaded(data[gallery]), Data(data["probes"][:count])
    return Task(lambda: labels_of(model, probes), lambda labels: labels)


def enrolling(gallery: str, data: Arrays) -> Task:
    model, newcomer, changed = loaded(data[gallery]), Data(data["newcomer"]), c_void_p()

    def enroll() -> None:
        library().fsp_model_free(changed)
        call("fsp_faces_enroll", model, b"newcomer", newcomer, byref(changed))

    return Task(enroll, lambda _: labels_of(changed, newcomer))


def in_c(task: Callable[[str, Arrays], Task], gallery: str) -> Contender:
    return PythonCall("facespace" if gallery == "whole" else "a tenth", partial(task, gallery))


def predict_command(gallery: str) -> Contender:
    return facespace_command(
        ["predict", f"{{{gallery}}}", "{probe_file}"],
        lambda output: {
            "labels": np.array([int(one["label"] or -1) for one in output["predictions"]])
        },
    )


def enroll_command(gallery: str) -> Contender:
    command = facespace_command(
        ["enroll", "model.fsp", "newcomer", "{newcomer_file}"],
        lambda output: {"people": np.array(output["classes"])},
    )
    return replace(command, original=gallery)


def gallery_case(
    name: str, contender: Callable[[str], Contender], checks: list[Check], most_seconds: float
) -> Case:
    title = f"Gallery of {PEOPLE:,} people, {name}"
    return Case(
        title,
        galleries,
        contender("whole"),
        [],
        checks,
        tenth=contender("tenth"),
        most_seconds=most_seconds,
    )


def probe_case(name: str, count: int) -> Case:
    """A tenth would fit in the cache, so how the cost grows is left to the command's row."""
    ours = partial(in_c, partial(probing, count))
    return replace(gallery_case(name, ours, [MISNAMED], PROBE_SECONDS * count), tenth=None)


MISNAMED = Check(
    "probes not named rightly",
    0,
    lambda data, ours, _: float(np.sum(ours["labels"] != np.arange(len(ours["labels"])))),
)

GROUP = Group.FACES
CASES = [
    probe_case("one probe", 1),
    probe_case(f"{PROBES} probes", PROBES),
    gallery_case(
        f"`predict` of {PROBES} probes", predict_command, [MISNAMED], PROBE_SECONDS * PROBES
    ),
    gallery_case(
        "one more person",
        partial(in_c, enrolling),
        [
            Check(
                "rows not named the newcomer",
                0,
                lambda data, ours, _: float(np.sum(ours["labels"] != PEOPLE)),
            )
        ],
        ENROLMENT_SECONDS,
    ),
    gallery_case(
        "`enroll`",
        enroll_command,
        [
            Check("people missing", 0, lambda data, ours, _: abs(PEOPLE + 1 - int(ours["people"]))),
            Check(
                "the file's size over a tenth's", 10.5, lambda data, *_: float(data["file_growth"])
            ),
        ],
        ENROLMENT_SECONDS,
    ),
]
