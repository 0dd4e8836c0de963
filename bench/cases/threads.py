"""The command beside other programs, and when it is told to stop."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from harness.case import (
    BUILD,
    ONE_THREAD,
    Arrays,
    Case,
    Check,
    Contender,
    Cost,
    Failed,
    Group,
    Job,
    Session,
)
from harness.commands import facespace_command
from harness.datasets import data_path

SPIN = "print(flush=True)\nwhile True: pass"


@dataclass(frozen=True)
class OnBusyCores(Contender):
    inner: Contender

    def open(self, job: Job) -> Session:
        return BusySession(self.inner.open(job))


@dataclass
class BusySession:
    inner: Session

    def run(self, tolerance: float, cap: float | None) -> Cost | None:
        """The mean of a few runs, since the best would hide the stalls that this looks for."""
        rivals = [
            subprocess.Popen([sys.executable, "-c", SPIN], stdout=subprocess.PIPE)
            for _ in os.sched_getaffinity(0)
        ]
        try:
            for rival in rivals:
                assert rival.stdout and rival.stdout.readline()
            costs = [cost for _ in range(3) if (cost := self.inner.run(tolerance, None))]
        finally:
            for rival in rivals:
                rival.kill()
                rival.communicate()
        return Cost(sum(cost.seconds for cost in costs) / len(costs), costs[0].peak_bytes)

    def result(self) -> Arrays:
        return self.inner.result()

    def close(self) -> None:
        self.inner.close()


def busy_training(name: str, *options: str) -> Contender:
    arguments = ["train", "{path}", "-p", "unit | lddr | knn", "-o", "model.fsp", *options]
    command = facespace_command(arguments, lambda output: {"samples": np.array(output["samples"])})
    return OnBusyCores(name, command)


@dataclass(frozen=True)
class Interrupted(Contender):
    """The longest that the command takes to end after Ctrl-C at each of these moments."""

    pipeline: str
    moments: Sequence[float] = (1, 2.5, 4)

    def open(self, job: Job) -> Session:
        np.savez(job.folder / "data.npz", X=job.data["X"], y=job.data["y"])
        return InterruptedSession(self, job)


@dataclass
class InterruptedSession:
    contender: Interrupted
    job: Job
    longest: float = 0

    def delay_after(self, moment: float) -> float | None:
        words = ["train", "data.npz", "-p", self.contender.pipeline, "-o", "model.fsp", "--quiet"]
        with subprocess.Popen(
            [BUILD / "facespace", *words],
            cwd=self.job.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            time.sleep(moment)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            return time.perf_counter() - start if process.wait() == -signal.SIGINT else None

    def run(self, tolerance: float, cap: float | None) -> Cost:
        delays = list(filter(None, map(self.delay_after, self.contender.moments)))
        if not delays:
            raise Failed("it ended before Ctrl-C")
        self.longest = max(self.longest, *delays)
        return Cost(self.longest, 0)

    def result(self) -> Arrays:
        return {"seconds": np.array(self.longest)}

    def close(self) -> None:
        pass


def square_noise() -> Arrays:
    return {"X": np.random.default_rng(0).normal(size=(5000, 5000)), "y": np.arange(5000) % 10}


GROUP = Group.COMMANDS
CASES = [
    Case(
        "`train` with LDDR on busy cores, Yale B",
        lambda: {"path": np.array(str(data_path("YaleB_32x32.mat")))},
        busy_training("facespace"),
        [busy_training(ONE_THREAD, "--threads", "1")],
        [Check("miscount of faces", 0, lambda data, ours, _: abs(int(ours["samples"]) - 2414))],
        most_ratio=1.5,
    ),
    *(
        Case(
            f"Ctrl-C in `{stage}`, generated 5000×5000",
            square_noise,
            Interrupted("facespace", f"{stage} | knn"),
            [],
            [Check("the wait in seconds", 1, lambda data, ours, _: float(ours["seconds"]))],
        )
        for stage in ("pca", "lda", "lpp")
    ),
]
