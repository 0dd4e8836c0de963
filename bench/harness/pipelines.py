"""A pipeline as a contender: through C, and again through the command and the Python package.

The steps that are timed are among "fit" (to data["x"] and data["y"]), "predict" (data["probes"],
which gives "labels") and "transform" (data["x"], which gives "values"). A fit alone gives what
`read` takes from the model, and by default the probes' "labels".
"""

import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import facespace

from .calls import PythonCall, Task
from .case import BUILD, Array, Arrays, Contender, Cost, Failed, Job, Session
from .library import Data, Fitted, Model, Transformed, library, parse, use_one_thread
from .operations import counted, input_bytes


@dataclass(frozen=True)
class Work:
    text: str
    steps: Sequence[str]
    read: Callable[[Fitted], Arrays] | None

    def task(self, fit: Callable[[], Any], apply: Callable[[Any], Any]) -> Callable[[], Any]:
        """Returns the timed call, which gives the model and its output."""
        ready = None if "fit" in self.steps else fit()
        applies = self.steps[-1] != "fit"

        def run() -> tuple[Any, Any]:
            model = fit() if ready is None else ready
            return model, apply(model) if applies else None

        return run

    def result(self, data: Arrays, model: Callable[[], Fitted], output: Array | None) -> Arrays:
        if output is None:
            return self.read(model()) if self.read else {"labels": model().labels(data["probes"])}
        if "transform" in self.steps:
            return {"values": output}
        return {"labels": output, "accuracy": np.mean(output == data["probe_labels"])}


def through_c(work: Work, data: Arrays) -> Task:
    spec, train = parse(work.text), Data(data["x"], data["y"], work.text == "impute")
    probes = Data(data["probes"]) if "predict" in work.steps else None

    def apply(model: Model) -> Any:
        return Transformed(model, train) if probes is None else model.classify(probes)

    def read(value: tuple[Model, Any]) -> Arrays:
        model, output = value
        if output is not None:
            output = output.arrays()["x"] if probes is None else output
        operations = counted(work.text, work.steps, data, model.fitted)
        return work.result(data, model.fitted, output) | operations | input_bytes(work.steps, data)

    return Task(work.task(lambda: Model(spec, train), apply), read)


def on_one_thread(work: Work, data: Arrays) -> Task:
    use_one_thread()
    return through_c(work, data)


def through_python(work: Work, data: Arrays) -> Task:
    def apply(model: facespace.Model) -> Any:
        if "predict" in work.steps:
            return model.predict(data["probes"])
        return model.transform(data["x"])

    return Task(
        work.task(lambda: facespace.fit(work.text, data["x"], data["y"]), apply),
        lambda value: work.result(data, lambda: Fitted(value[0]), value[1]),
    )


def save_table(path: Path, x: Any, y: Array) -> None:
    """Sparse values are laid out as scipy.sparse.save_npz does it."""
    if sparse.issparse(x):
        parts = {"data": x.data, "indices": x.indices, "indptr": x.indptr, "shape": x.shape}
        np.savez(path, format=b"csr", Y=y, **parts)
    else:
        np.savez(path, X=x, Y=y)


def load_values(path: Path) -> Any:
    saved = np.load(path)
    if path.suffix == ".npy":
        return saved
    return saved["X"] if "X" in saved else sparse.load_npz(path)


@dataclass(frozen=True)
class ThroughCommand(Contender):
    work: Work

    def open(self, job: Job) -> Session:
        save_table(job.folder / "train.npz", job.data["x"], job.data["y"])
        if "predict" in self.work.steps:
            save_table(job.folder / "test.npz", job.data["probes"], job.data["probe_labels"])
        return CommandSession(self.work, job)


@dataclass
class CommandSession:
    """Takes the times that the command reports. `transform` has none, and is timed whole."""

    work: Work
    job: Job
    accuracy: float = 0

    @property
    def output(self) -> Path:
        return self.job.folder / (
            "values.npz" if sparse.issparse(self.job.data["x"]) else "values.npy"
        )

    def command(self, *arguments: str) -> Any:
        line = [str(BUILD / "facespace"), *arguments, "--json", "--quiet"]
        process = subprocess.run(line, cwd=self.job.folder, stdout=subprocess.PIPE, check=False)
        if process.returncode:
            raise Failed(f"{arguments[0]} ended with status {process.returncode}")
        return json.loads(process.stdout)

    def run(self, tolerance: float, cap: float | None) -> Cost:
        training = "train.npz", "-p", self.work.text
        if "predict" in self.work.steps:
            result = self.command("evaluate", *training, "--test", "test.npz")["results"][0]
            self.accuracy = result["accuracy"]["mean"]
            return Cost(sum(result[f"{step}_seconds"] for step in self.work.steps), 0)
        seconds = self.command("train", *training, "-o", "model.fsp")["fit_seconds"]
        if "transform" not in self.work.steps:
            return Cost(seconds, 0)
        start = time.perf_counter()
        self.command("transform", "model.fsp", "train.npz", "-o", self.output.name)
        return Cost(seconds + time.perf_counter() - start, 0, with_files=True)

    def result(self) -> Arrays:
        if "predict" in self.work.steps:
            return {"accuracy": np.array(self.accuracy)}
        folder = self.job.folder
        values = load_values(self.output) if "transform" in self.work.steps else None
        return self.work.result(self.job.data, partial(Fitted.load, folder / "model.fsp"), values)

    def close(self) -> None:
        """Every command has ended."""


def facespace_steps(
    text: str, *steps: str, read: Callable[[Fitted], Arrays] | None = None
) -> PythonCall:
    work = Work(text, steps, read)
    others = ThroughCommand("Command", work), PythonCall("Python", partial(through_python, work))
    alone = PythonCall("one thread", partial(on_one_thread, work)) if "fit" in steps else None
    return PythonCall("facespace", partial(through_c, work), interfaces=others, one_thread=alone)


def also_with_avx2(ours: Contender) -> PythonCall:
    """Times the C calls once more, with AVX-512 ruled out."""
    assert isinstance(ours, PythonCall)

    def prepare(data: Arrays) -> Task:
        os.environ["FACESPACE_SIMD"] = "avx2"  # this process is the contender's own
        if library().fsp_simd_level() == b"avx512":
            raise Failed("the kernels were chosen before FACESPACE_SIMD was set")
        return ours.prepare(data)

    return replace(ours, interfaces=[*ours.interfaces, PythonCall("AVX2 alone", prepare)])


def facespace_fit(text: str, read: Callable[[Fitted], Arrays] | None = None) -> PythonCall:
    return facespace_steps(text, "fit", read=read)


def facespace_predict(text: str) -> PythonCall:
    return facespace_steps(text, "predict")
