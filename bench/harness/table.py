"""A row of the table, as text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace

from .race import Entry

HEADER = (
    "| Case | facespace | Command | Python | Memory | BLAS | Fastest peer | Time | Memory | Ratio "
    "| Other peers |",
    "|---|--:|--:|--:|--:|--:|---|--:|--:|--:|---|",
)
UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6}


@dataclass(frozen=True)
class Row:
    name: str
    time: str
    command: str
    python: str
    memory: str
    blas: str
    peer: str = ""
    peer_time: str = ""
    peer_memory: str = ""
    ratio: str = ""
    rest: str = ""

    @classmethod
    def parse(cls, line: str) -> "Row":
        return cls(*(cell.strip() for cell in line.strip("|").split("|")))

    def __str__(self) -> str:
        return f"| {' | '.join(astuple(self))} |"


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"


def number(text: str) -> float:
    return float(re.findall(r"\d[\d.e+-]*", text)[0])


def time_text(entry: Entry) -> str:
    unit = next((unit for unit, size in UNITS.items() if entry.seconds >= size), "µs")
    text = f"{figure(entry.seconds / UNITS[unit])} {unit}"
    return text + "†" * entry.cost.with_files if entry.cost else f"> {text}"


def memory_text(entry: Entry) -> str:
    return f"{entry.cost.peak_bytes / 1e6:.1f} MB" if entry.cost else ""


def ratio_text(ratio: float, capped: bool) -> str:
    return f"**{'> ' * capped}{figure(ratio)}×**"


def row(name: str, ours: Entry, peers: Sequence[Entry]) -> Row:
    command, python = map(time_text, ours.interfaces) if ours.interfaces else ("", "")
    blas = f"{ours.share_of_peak:.0%}" if ours.share_of_peak else ""
    alone = Row(name, time_text(ours), command, python, memory_text(ours), blas, rest=ours.remark)
    if not peers:
        return alone
    best, *others = sorted(peers, key=lambda peer: (peer.seconds, not peer.cost))
    return replace(
        alone,
        peer=best.name,
        peer_time=time_text(best),
        peer_memory=memory_text(best),
        ratio=ratio_text(best.seconds / ours.seconds, not best.cost),
        rest="; ".join(f"{peer.name} {time_text(peer)}" for peer in others),
    )


def beside_old_peers(ours: Entry, old: Row) -> Row:
    new = row(old.name, ours, [])
    seconds = number(old.peer_time) * UNITS[old.peer_time.split()[-1]]
    return replace(
        new,
        peer=old.peer,
        peer_time=old.peer_time,
        peer_memory=old.peer_memory,
        ratio=ratio_text(seconds / ours.seconds, ">" in old.peer_time),
        rest=old.rest,
    )


def table(rows: Iterable[Row]) -> str:
    return "\n".join([*HEADER, *map(str, rows)])
