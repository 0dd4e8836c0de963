"""The tables of docs/benchmark.md, and their summary in docs/performance.md."""

import functools
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

from .case import BUILD, ONE_THREAD, OWN_CALLS, Case, Group
from .library import library
from .operations import peak
from .table import HEADER, Row, figure, number, table

ROWS, SUMMARY = (BUILD.parent / "docs" / name for name in ("benchmark.md", "performance.md"))
BEGIN, END = "<!-- bench/run --write: begin -->\n", "<!-- bench/run --write: end -->\n"
AIM = 2
REASONS = f"## Rows under {AIM}×\n"


def peer_versions() -> list[str]:
    packages = (BUILD.parent / "bench" / "requirements.txt").read_text().split()
    versions = [f"{package} {version(package)}" for package in ["numpy", *packages]]
    if rscript := os.environ.get("FACESPACE_PEER_RSCRIPT"):
        code = 'for (p in c("glmnet", "praznik")) writeLines(paste(p, packageVersion(p)))'
        versions += subprocess.check_output([rscript, "-e", code], text=True).splitlines()
    return versions


@functools.cache
def setting() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {len(os.sched_getaffinity(0))} cores of {(*models, platform.machine())[0]}, "
        f"with a BLAS peak of {peak(8) / 1e9:.0f} GFLOP/s in doubles and {peak(4) / 1e9:.0f} in "
        f"floats.\nfacespace {library().fsp_version().decode()} "
        f"({library().fsp_simd_level().decode()}; {library().fsp_blas_description().decode()}).\n"
        f"Peers: {', '.join(peer_versions())}."
    )


def read_rows() -> dict[str, Row]:
    lines = ROWS.read_text().partition(BEGIN)[2].partition(END)[0].splitlines()
    rows = (Row.parse(line) for line in lines if line.startswith("|") and line not in HEADER)
    return {row.name: row for row in rows}


def summary_line(title: str, rows: Sequence[Row]) -> str:
    mean = geometric_mean(number(row.ratio) for row in rows)
    slowest = min(rows, key=lambda row: number(row.ratio))
    worst = f"{slowest.ratio.strip('*')}: {slowest.name}"
    return f"| {title} | {len(rows)} | **{figure(mean)}×** | {worst} |"


def unexplained(rows: Sequence[Row]) -> list[str]:
    """An entry's first cell names its rows, with semicolons between them."""
    entries = SUMMARY.read_text().partition(REASONS)[2].partition("\n## ")[0]
    cells = re.findall(r"^\|(.*?)\|", entries, re.MULTILINE)
    named = {name.strip() for cell in cells for name in cell.split(";")}
    return [
        f"- {row.name}: {row.ratio.strip('*')}"
        for row in sorted(rows, key=lambda row: number(row.ratio))
        if number(row.ratio) < AIM and row.name not in named
    ]


def summary(groups: dict[Group, list[Row]]) -> str:
    raced = {
        group: [row for row in rows if row.peer not in ("", OWN_CALLS, ONE_THREAD)]
        for group, rows in groups.items()
    }
    if not (every := [row for rows in raced.values() for row in rows]):
        return "No row has a peer."
    lines = [
        "| Group | Rows with a peer | Geometric mean | Lowest ratio |",
        "|---|--:|--:|---|",
        summary_line("**All**", every),
    ]
    for group, rows in raced.items():
        if rows:
            link = f"[{group}]({ROWS.name}#{group.lower().replace(' ', '-')})"
            lines.append(summary_line(link, rows))
    slower, under = (sum(number(row.ratio) < limit for row in every) for limit in (1, AIM))
    lines += ["", f"Rows under {AIM}×: {under}. Rows slower than their fastest peer: {slower}."]
    if missing := unexplained(every):
        lines += ["", f"Under {AIM}× with no [reason](#rows-under-{AIM}) given:", "", *missing]
    return "\n".join(lines)


def fill(page: Path, text: str) -> None:
    """Replaces the page whole, so that an interruption loses nothing."""
    before, _, rest = page.read_text().partition(BEGIN)
    draft = page.with_suffix(".draft")
    draft.write_text(f"{before}{BEGIN}{text}\n{END}{rest.partition(END)[2]}")
    draft.replace(page)


def write_pages(rows: dict[str, Row], cases: Sequence[Case], machine: str | None) -> None:
    """Without `machine`, the lines on the machine stay as they are."""
    machine = machine or ROWS.read_text().partition(BEGIN)[2].partition("\n\n")[0]
    cases = sorted(cases, key=lambda case: case.name.partition(", ")[0].casefold())
    groups = {
        group: [rows[case.name] for case in cases if case.group == group and case.name in rows]
        for group in Group
    }
    tables = [f"## {group}\n\n{table(members)}" for group, members in groups.items() if members]
    fill(ROWS, "\n\n".join([machine, *tables]))
    fill(SUMMARY, summary(groups))
