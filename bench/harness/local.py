"""Contenders that run in the harness's own process, for rows too many to start one each."""

import ctypes
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .calls import Task, memory, reset_peak_memory
from .case import Arrays, Contender, Cost, Job, Session


@dataclass(frozen=True)
class LocalCall(Contender):
    prepare: Callable[[Arrays], Task]

    def open(self, job: Job) -> Session:
        return LocalSession(self.prepare(job.data))


@dataclass
class LocalSession:
    """The memory is that of the first run, as the contenders then reuse what the other freed."""

    task: Task
    value: Any = None
    peak_bytes: int | None = None

    def timed(self) -> float:
        self.value = None
        start = time.perf_counter()
        self.value = self.task.run()
        return time.perf_counter() - start

    def run(self, tolerance: float, cap: float | None) -> Cost:
        if self.peak_bytes is not None:
            return Cost(self.timed(), self.peak_bytes)
        ctypes.CDLL(None).malloc_trim(0)
        before = reset_peak_memory(os.getpid())
        seconds = self.timed()
        self.peak_bytes = max(0, memory(os.getpid(), "VmHWM") - before)
        return Cost(seconds, self.peak_bytes)

    def result(self) -> Arrays:
        return self.task.read(self.value)

    def close(self) -> None:
        self.value = None
