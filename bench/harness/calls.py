"""Contenders that are one call in a Python or R process of their own.

The process reads one request a line and answers each with a line:

    prepare TOLERANCE   do the untimed work
    run                 make the call; the answer is its seconds
    save                write the last call's result into the working directory
"""

import os
import re
import select
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .case import Arrays, Contender, Cost, Failed, Job, Session, Skipped


@dataclass(frozen=True)
class Task:
    """`run` is timed; `read` then turns its value into the arrays that the checks compare."""

    run: Callable[[], Any]
    read: Callable[[Any], Arrays]


@dataclass(frozen=True)
class PythonCall(Contender):
    prepare: Callable[[Arrays], Task]

    def open(self, job: Job) -> Session:
        return PythonWorker(job, self.name)


@dataclass(frozen=True)
class RCall(Contender):
    """`function`, in cases/FAMILY.R, takes the data and returns list(run, read) like a Task."""

    function: str

    def open(self, job: Job) -> Session:
        return RWorker(job, self.function)


def rscript() -> str:
    path = os.environ.get("FACESPACE_PEER_RSCRIPT")
    if not path:
        raise Skipped("needs R: install micromamba or set FACESPACE_PEER_RSCRIPT")
    return path


def memory(process: int, field: str) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])


def reset_peak_memory(process: int) -> int:
    """Returns the memory in use."""
    Path(f"/proc/{process}/clear_refs").write_text("5")
    return memory(process, "VmRSS")


class Worker(ABC):
    def __init__(self, command: list[str], folder: Path) -> None:
        self.command = command
        self.folder = folder
        self.start()

    def start(self) -> None:
        self.tolerance: float | None = None
        self.process = subprocess.Popen(
            self.command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )

    def ask(self, request: str, cap: float | None = None) -> bytes | None:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"{request}\n".encode())
        if not select.select([self.process.stdout], [], [], cap)[0]:
            return None
        answer: bytes = self.process.stdout.readline()
        if not answer:
            raise Failed(f"its process ended with status {self.process.wait()}")
        return answer

    def run(self, tolerance: float, cap: float | None) -> Cost | None:
        if self.process.returncode is not None:
            self.start()
        if tolerance != self.tolerance:
            self.ask(f"prepare {tolerance}")
            self.tolerance = tolerance
        before = reset_peak_memory(self.process.pid)
        seconds = self.ask("run", cap)
        if seconds is None:
            self.close()
            return None
        return Cost(float(seconds), max(0, memory(self.process.pid, "VmHWM") - before))

    def result(self) -> Arrays:
        self.ask("save")
        return self.read_result()

    @abstractmethod
    def read_result(self) -> Arrays: ...

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


class PythonWorker(Worker):
    def __init__(self, job: Job, name: str) -> None:
        np.savez(job.folder / "data.npz", allow_pickle=False, **job.data)
        command = [sys.executable, "-m", "harness.worker", job.family, job.case, name]
        super().__init__(command, job.folder)

    def read_result(self) -> Arrays:
        return dict(np.load(self.folder / "result.npz"))


class RWorker(Worker):
    """An array crosses as a file of doubles: its rank, its shape, its values column by column."""

    def __init__(self, job: Job, function: str) -> None:
        for name, array in job.data.items():
            numbers = np.concatenate([[float(array.ndim)], array.shape, array.ravel(order="F")])
            numbers.tofile(job.folder / f"{name}.data")
        harness = Path(__file__).parent
        script = harness.parent / "cases" / f"{job.family}.R"
        super().__init__([rscript(), str(harness / "worker.R"), str(script), function], job.folder)

    def read_result(self) -> Arrays:
        result = {}
        for path in self.folder.glob("*.result"):
            numbers = np.fromfile(path)
            shape, values = np.split(numbers[1:], [int(numbers[0])])
            result[path.stem] = values.reshape(shape.astype(int), order="F")
        return result
