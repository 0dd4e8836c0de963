"""Contenders that are a whole process, from its start to its exit."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .case import BUILD, Array, Arrays, Contender, Cost, Failed, Job, Session, Skipped


@dataclass(frozen=True)
class Command(Contender):
    """Runs in an empty folder. An argument "{name}" stands for data["name"]. `read` turns the
    JSON that it prints into the arrays that the checks compare. The file data[original], if there
    is one, is copied to model.fsp before each run."""

    arguments: Sequence[str]
    read: Callable[[Any], Arrays]
    original: str = "original"

    def open(self, job: Job) -> Session:
        if not shutil.which("time"):
            raise Skipped("needs GNU time, Debian's package `time`")
        values = {f"{{{name}}}": value for name, value in job.data.items()}
        arguments = [str(values.get(argument, argument)) for argument in self.arguments]
        return CommandSession(arguments, self.read, job.folder, job.data.get(self.original))


def facespace_command(arguments: Sequence[str], read: Callable[[Any], Arrays]) -> Command:
    words = [str(BUILD / "facespace"), *arguments, "--json", "--quiet"]
    alone = Command("one thread", [*words, "--threads=1"], read) if "train" in arguments else None
    return Command("facespace", words, read, one_thread=alone)


@dataclass
class CommandSession:
    arguments: list[str]
    read: Callable[[Any], Arrays]
    folder: Path
    original: Array | None
    output: bytes = b""
    process: subprocess.Popen[bytes] | None = None

    def run(self, tolerance: float, cap: float | None) -> Cost | None:
        if self.original is not None:
            shutil.copy(str(self.original), self.folder / "model.fsp")
        # A child's peak memory starts at its parent's, so the parent has to be a small program.
        peak = self.folder / "peak"
        command = ["time", "--format=%M", f"--output={peak}", *self.arguments]
        start = time.perf_counter()
        self.process = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, start_new_session=True
        )
        try:
            self.output = self.process.communicate(timeout=cap)[0]
        except subprocess.TimeoutExpired:
            self.close()
            return None
        seconds = time.perf_counter() - start
        if self.process.returncode:
            raise Failed(f"it ended with status {self.process.returncode}")
        return Cost(seconds, 1024 * int(peak.read_text()))

    def result(self) -> Arrays:
        return self.read(json.loads(self.output or b"null"))

    def close(self) -> None:
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()
