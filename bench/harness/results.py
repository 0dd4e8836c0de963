"""bench/results.json, from which the pages are made. Times are in seconds, sizes in bytes."""

import functools
import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from .case import BUILD, ONE_THREAD, OWN_CALLS

FILE = BUILD.parent / "bench" / "results.json"
COUNTED_SECONDS = 0.05


@dataclass(frozen=True)
class Machine:
    processor: str
    cores: int
    double_flops: float
    float_flops: float
    bandwidth: float
    kernels: dict[str, str]
    versions: dict[str, str]


@dataclass(frozen=True)
class Timing:
    name: str
    seconds: float
    peak_bytes: int = 0
    stopped: bool = False  # it had not finished after `seconds`
    with_files: bool = False


@dataclass(frozen=True)
class Row:
    """Every figure of a row is from one run."""

    group: str
    run: str
    ours: Timing
    interfaces: list[Timing]
    peers: list[Timing]  # the fastest first
    checks: dict[str, float]  # the most that each allowed
    speed_up: float | None = None  # on every core, over one thread
    share_of_products: float | None = None
    share_of_bandwidth: float | None = None
    remark: str = ""

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        fields: dict[str, Any] = saved | {"ours": Timing(**saved["ours"])}
        for key in ("interfaces", "peers"):
            fields[key] = [Timing(**each) for each in saved[key]]
        return cls(**fields)

    @property
    def ratio(self) -> float:
        return self.peers[0].seconds / self.ours.seconds

    @property
    def has_rival(self) -> bool:
        return bool(self.peers) and self.peers[0].name not in (OWN_CALLS, ONE_THREAD)

    @property
    def counts(self) -> bool:
        return self.has_rival and self.peers[0].seconds >= COUNTED_SECONDS


@dataclass(frozen=True)
class LargeFit:
    run: str
    method: str
    shape: str
    rows: int
    features: int
    seconds: float
    peak_over_data: float
    growth: float  # of the time, from a quarter of the longer side
    documented_growth: float
    misses: list[str]


@functools.cache
def start_of_run() -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime())


def replace_file(path: Path, text: str) -> None:
    """Whole or not at all, so that an interruption loses nothing."""
    draft = path.with_suffix(".draft")
    draft.write_text(text)
    draft.replace(path)


@dataclass
class Results:
    runs: dict[str, Machine] = field(default_factory=dict)  # by the time of their start
    rows: dict[str, Row] = field(default_factory=dict)
    unmeasured: dict[str, str] = field(default_factory=dict)  # each with the reason
    large: dict[str, LargeFit] = field(default_factory=dict)

    @classmethod
    def load(cls) -> Self:
        saved = json.loads(FILE.read_text())
        return cls(
            {start: Machine(**machine) for start, machine in saved["runs"].items()},
            {name: Row.from_json(row) for name, row in saved["rows"].items()},
            saved["unmeasured"],
            {name: LargeFit(**fit) for name, fit in saved["large"].items()},
        )

    def used_runs(self) -> dict[str, Machine]:
        used = {row.run for row in self.rows.values()} | {fit.run for fit in self.large.values()}
        return {start: machine for start, machine in self.runs.items() if start in used}

    def save(self) -> None:
        """An entry a line, so that a diff shows which rows changed."""

        def compact(value: Any) -> str:
            rounded = json.loads(json.dumps(value), parse_float=lambda x: float(f"{float(x):.5g}"))
            return json.dumps(rounded, ensure_ascii=False)

        parts = []
        for part, entries in asdict(self).items():
            names = sorted(self.used_runs() if part == "runs" else entries)
            lines = ",".join(f"\n  {compact(name)}: {compact(entries[name])}" for name in names)
            parts.append(f' "{part}": {{{lines}\n }}')
        replace_file(FILE, "{\n" + ",\n".join(parts) + "\n}\n")
