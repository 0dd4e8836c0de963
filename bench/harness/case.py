"""What a row of the table is made of."""

import functools
import importlib
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import cases
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arrays = dict[str, Array]

BUILD = Path(__file__).resolve().parents[2] / "build"
# Peers that are no rivals, and stay out of the summary.
OWN_CALLS, ONE_THREAD = "the C calls", "`--threads 1`"


class Group(StrEnum):
    PREPARING = "Preparing"
    IMAGES = "Images"
    PROJECTING = "Projecting"
    SELECTING = "Selecting"
    CLASSIFYING = "Classifying"
    FACES = "Faces"
    FILES = "Files"
    COMMANDS = "Commands"
    ESTIMATORS = "Python estimators"


class Skipped(Exception):
    """The row needs something that is not here."""


class Failed(Exception):
    """A contender broke, or its result is wrong."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    with_files: bool = False  # unlike the rest of its row, it includes reading and writing


@dataclass(frozen=True)
class Job:
    family: str
    case: str
    data: Arrays
    folder: Path  # its own. The parent is shared by the contenders of the row


class Session(Protocol):
    """A contender at work on one job."""

    def run(self, tolerance: float, cap: float | None) -> Cost | None:
        """Does the work once. None if it was stopped after `cap` seconds."""

    def result(self) -> Arrays:
        """What the last run gave."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Contender(ABC):
    """An iterative solver lists its `tolerances`, loosest first and each about ten times as exact
    as the last, and finds the one to use in data["tolerance"]. `interfaces` do the same
    work through the command and through Python, and `one_thread` does a fit on one thread."""

    name: str
    tolerances: Sequence[float] = field(default=(), kw_only=True)
    interfaces: Sequence["Contender"] = field(default=(), kw_only=True)
    one_thread: "Contender | None" = field(default=None, kw_only=True)

    @abstractmethod
    def open(self, job: Job) -> Session: ...


@dataclass(frozen=True)
class Check:
    """`error(data, ours, theirs)` may not exceed `allowed`. facespace also plays `theirs`."""

    name: str
    allowed: float
    error: Callable[[Arrays, Arrays, Arrays], float]


@dataclass(frozen=True)
class Case:
    name: str
    data: Callable[[], Arrays]
    ours: Contender
    peers: Sequence[Contender]
    checks: Sequence[Check]
    cap_in_our_times: float | None = None  # stops every peer, where the checks need none
    tenth: Contender | None = None  # ours on a tenth of the input, to check how its cost grows
    most_ratio: float | None = None  # the row fails if ours takes longer, in its one peer's times
    most_seconds: float | None = None  # the row fails if ours takes longer
    most_bytes: int | None = None  # the row fails if ours needs more memory
    group: Group | None = None  # by default its module's GROUP


@functools.cache
def family_cases(family: str) -> dict[str, Case]:
    module = importlib.import_module(f"cases.{family}")
    return {case.name: replace(case, group=case.group or module.GROUP) for case in module.CASES}


def discover() -> list[tuple[str, Case]]:
    families = [module.name for module in pkgutil.iter_modules(cases.__path__)]
    return [(family, case) for family in families for case in family_cases(family).values()]
