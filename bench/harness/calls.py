"""Contenders that are one call in a Python or R process of their own.

The process reads one request a line and answers each with a line:

    prepare TOLERANCE   do the untimed work
    run                 make the call; the answer is its seconds
    save                write the last call's result into the working directory
"""

import contextlib
import functools
import json
import os
import pickle
import re
import select
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from .case import Arrays, Contender, Cost, Failed, Job, Session, Skipped

# A contender with such a word in its name is forked from a server that has the module loaded.
IMPORTS = {"intelex": "sklearnex", "skglm": "harness.compiled_skglm"}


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
    """`function`, in cases/SCRIPT.R, takes the data and returns list(run, read) like a Task."""

    script: str
    function: str

    def open(self, job: Job) -> Session:
        return RWorker(job, self.script, self.function)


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
    requests: IO[bytes]
    answers: IO[bytes]

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.process = 0
        self.tolerance: float | None = None

    @abstractmethod
    def start(self) -> int:
        """Opens `requests` and `answers`, and returns the id of the process."""

    def ask(self, request: str, cap: float | None = None) -> bytes | None:
        with contextlib.suppress(BrokenPipeError):  # the missing answer tells
            self.requests.write(f"{request}\n".encode())
        if not select.select([self.answers], [], [], cap)[0]:
            return None
        answer = self.answers.readline()
        if not answer:
            raise Failed("its process ended")
        return answer

    def run(self, tolerance: float, cap: float | None) -> Cost | None:
        self.process = self.process or self.start()
        if tolerance != self.tolerance:
            self.ask(f"prepare {tolerance}")
            self.tolerance = tolerance
        # A forked process maps its libraries' code anew as it runs, which is not the call's doing.
        before = reset_peak_memory(self.process) - memory(self.process, "RssFile")
        seconds = self.ask("run", cap)
        if seconds is None:
            self.close()
            return None
        peak = memory(self.process, "VmHWM") - memory(self.process, "RssFile")
        return Cost(float(seconds), max(0, peak - before))

    def result(self) -> Arrays:
        self.ask("save")
        return self.read_result()

    @abstractmethod
    def read_result(self) -> Arrays: ...

    def close(self) -> None:
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.process, signal.SIGKILL)
            self.answers.read()  # waits for its end
            self.answers.close()
            self.requests.close()
        self.process, self.tolerance = 0, None


@functools.cache
def fork_server(*modules: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "harness.worker", *modules]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


class PythonWorker(Worker):
    def __init__(self, job: Job, name: str) -> None:
        super().__init__(job.folder)
        for key, array in job.data.items():
            path = job.folder.parent / f"{key}.{'sparse.npz' if sparse.issparse(array) else 'npy'}"
            if path.exists():
                continue
            if sparse.issparse(array):
                sparse.save_npz(path, array, compressed=False)
            else:
                np.save(path, array, allow_pickle=False)
        for pipe in ("requests", "answers"):
            os.mkfifo(job.folder / pipe)
        self.arguments = [str(job.folder), job.family, job.case, name]
        self.server = fork_server(*(module for word, module in IMPORTS.items() if word in name))

    def start(self) -> int:
        assert self.server.stdin and self.server.stdout
        self.server.stdin.write(f"{json.dumps(self.arguments)}\n".encode())
        process = int(self.server.stdout.readline())
        self.requests = (self.folder / "requests").open("wb", buffering=0)
        self.answers = (self.folder / "answers").open("rb", buffering=0)
        return process

    def read_result(self) -> Arrays:
        return dict(pickle.loads((self.folder / "result").read_bytes()))


class RWorker(Worker):
    """An array crosses as a file of doubles: its rank, its shape, its values column by column.

    A sparse matrix has its shape, then the starts, rows and values of its compressed columns.
    """

    def __init__(self, job: Job, script: str, function: str) -> None:
        super().__init__(job.folder)
        for name, array in job.data.items():
            if sparse.issparse(array):
                columns = sparse.csc_array(array)
                parts = columns.shape, columns.indptr, columns.indices, columns.data
                np.concatenate(parts, dtype=float).tofile(job.folder / f"{name}.sparse")
                continue
            numbers = np.concatenate([[float(array.ndim)], array.shape, array.ravel(order="F")])
            numbers.tofile(job.folder / f"{name}.data")
        harness = Path(__file__).parent
        source = harness.parent / "cases" / f"{script}.R"
        self.command = [rscript(), str(harness / "worker.R"), str(source), function]

    def start(self) -> int:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            self.command, cwd=self.folder, stdin=pipe, stdout=pipe, bufsize=0
        )
        assert self.child.stdin and self.child.stdout
        self.requests, self.answers = self.child.stdin, self.child.stdout
        return self.child.pid

    def read_result(self) -> Arrays:
        result = {}
        for path in self.folder.glob("*.result"):
            numbers = np.fromfile(path)
            shape, values = np.split(numbers[1:], [int(numbers[0])])
            result[path.stem] = values.reshape(shape.astype(int), order="F")
        return result
