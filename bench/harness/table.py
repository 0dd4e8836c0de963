"""The Markdown table, and its place in docs/performance.md."""

import os
import platform
import re
import subprocess
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from .case import BUILD
from .library import library
from .race import Entry

PAGE = BUILD.parent / "docs" / "performance.md"
BEGIN, END = "<!-- bench/run --write: begin -->\n", "<!-- bench/run --write: end -->\n"
HEADER = (
    "| Case | facespace | Memory | Fastest peer | Time | Memory | Ratio | Other peers |",
    "|---|--:|--:|---|--:|--:|--:|---|",
)


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"


def time_text(entry: Entry) -> str:
    seconds = entry.seconds
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{'' if entry.cost else '> '}{figure(seconds * scale)} {unit}"


def memory_text(entry: Entry) -> str:
    return f"{entry.cost.peak_bytes / 1e6:.1f} MB" if entry.cost else ""


def row(name: str, ours: Entry, peers: Sequence[Entry]) -> str:
    cells = [name, time_text(ours), memory_text(ours)]
    if peers:
        best, *others = sorted(peers, key=lambda peer: (peer.seconds, not peer.cost))
        ratio = f"{'' if best.cost else '> '}{figure(best.seconds / ours.seconds)}×"
        rest = "; ".join(f"{peer.name} {time_text(peer)}" for peer in others)
        cells += [best.name, time_text(best), memory_text(best), f"**{ratio}**", rest]
    else:
        cells += ["", "", "", "", ours.remark]
    return f"| {' | '.join(cells)} |"


def peer_versions() -> list[str]:
    packages = (BUILD.parent / "bench" / "requirements.txt").read_text().split()
    versions = [f"{package} {version(package)}" for package in ["numpy", *packages]]
    if rscript := os.environ.get("FACESPACE_PEER_RSCRIPT"):
        code = 'for (p in c("glmnet", "praznik")) writeLines(paste(p, packageVersion(p)))'
        versions += subprocess.check_output([rscript, "-e", code], text=True).splitlines()
    return versions


def setting() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {len(os.sched_getaffinity(0))} cores of {(*models, platform.machine())[0]}. "
        f"facespace {library().fsp_version().decode()} ({library().fsp_simd_level().decode()}; "
        f"{library().fsp_blas_description().decode()}).\nPeers: {', '.join(peer_versions())}."
    )


def table(rows: Iterable[str]) -> str:
    return "\n".join([*HEADER, *rows])


def write_page(measured: dict[str, str], names: Sequence[str]) -> None:
    """Keeps the page's rows for the cases in `names` that were not measured."""
    before, _, rest = PAGE.read_text().partition(BEGIN)
    old, after = rest.split(END)
    rows = {line.split(" | ")[0].removeprefix("| "): line for line in old.splitlines()} | measured
    body = table(rows[name] for name in names if name in rows)
    PAGE.write_text(f"{before}{BEGIN}{body}\n\n{setting()}\n{END}{after}")
