"""Makes docs/benchmark.md, and the summary in docs/performance.md, from the results."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean

from .case import BUILD, Group
from .results import Results, Row, replace_file
from .table import figure, large_table, limit_text, line, machine_text, ratio_text, table

ROWS, SUMMARY = (BUILD.parent / "docs" / name for name in ("benchmark.md", "performance.md"))
BEGIN, END = "<!-- bench/run --write: begin -->\n", "<!-- bench/run --write: end -->\n"
AIM, LEAST_SPEED_UP, SMALL_SECONDS = 2, 1.6, 1e-3
Rows = dict[str, Row]


def by_group(rows: Rows) -> dict[Group, Rows]:
    names = sorted(rows, key=str.casefold)
    groups = {group: {n: rows[n] for n in names if rows[n].group == group} for group in Group}
    return {group: members for group, members in groups.items() if members}


def listed(claim: str, exceptions: Iterable[str]) -> str:
    items = "".join(f"\n- {each}" for each in exceptions)
    return f"{claim}, except:\n{items}" if items else f"{claim}."


def group_line(title: str, rows: Rows) -> str:
    ratios = [row.ratio for row in rows.values()]
    name, lowest = min(rows.items(), key=lambda pair: pair[1].ratio)
    return line(
        title,
        str(len(rows)),
        f"**{figure(geometric_mean(ratios))}×**",
        f"{sum(ratio >= AIM for ratio in ratios) / len(ratios):.0%}",
        str(sum(ratio < 1 for ratio in ratios)),
        f"{ratio_text(lowest, lowest.ours)}: {name}",
    )


def group_table(counted: Rows) -> str:
    lines = [
        f"| Group | Counted rows | Geometric mean | {AIM}× or more | Slower | Lowest ratio |",
        "|---|--:|--:|--:|--:|---|",
        group_line("**All**", counted),
    ]
    for group, rows in by_group(counted).items():
        lines.append(group_line(f"[{group}]({ROWS.name}#{group.lower().replace(' ', '-')})", rows))
    return "\n".join(lines)


def short_of_aim(counted: Rows) -> str:
    """Through C or through Python."""
    lines = []
    for name, row in sorted(counted.items(), key=lambda pair: pair[1].ratio):
        python = next((each for each in row.interfaces if each.name == "Python"), None)
        if row.peers[0].seconds < AIM * max(row.ours.seconds, (python or row.ours).seconds):
            through_python = ratio_text(row, python) if python else ""
            lines.append(line(name, ratio_text(row, row.ours), through_python, limit_text(row)))
    if not lines:
        return f"No counted row is under {AIM}×."
    header = f"| Counted rows under {AIM}× | Ratio | Through Python | Share of a limit |"
    return "\n".join([header, "|---|--:|--:|--:|", *lines])


def summary(results: Results) -> str:
    rows = dict(sorted(results.rows.items()))
    counted = {name: row for name, row in rows.items() if row.counts}
    small = {name: row for name, row in rows.items() if row.has_rival and not row.counts}
    threaded = {name: row for name, row in rows.items() if row.speed_up}
    parts = [group_table(counted), short_of_aim(counted)] if counted else ["No row counts yet."]
    if small:
        behind = (
            f"{name}: {ratio_text(row, row.ours)}"
            for name, row in small.items()
            if row.ours.seconds >= SMALL_SECONDS and row.ratio < 1
        )
        parts.append(listed(f"The {len(small)} small rows are under 1 ms or ahead", behind))
    if threaded:
        claim = (
            f"The {len(threaded)} fits of over 0.2 s are at least {LEAST_SPEED_UP}× as fast on "
            "every core as on one"
        )
        poor = (
            f"{name}: {row.speed_up:.2f}×"
            for name, row in threaded.items()
            if row.speed_up and row.speed_up < LEAST_SPEED_UP
        )
        parts.append(listed(claim, poor))
    if results.unmeasured:
        link = f"{ROWS.name}#not-measured"
        parts.append(f"Rows [not measured]({link}): {len(results.unmeasured)}.")
    return "\n\n".join(parts)


def check_table(rows: Rows) -> str:
    methods: dict[str, set[str]] = defaultdict(set)
    for name, row in rows.items():
        if text := "; ".join(f"{check} ≤ {most:g}" for check, most in row.checks.items()):
            methods[text].add(name.partition(", ")[0])
    lines = sorted(line("; ".join(sorted(names)), text) for text, names in methods.items())
    return "\n".join(["| Rows | Checks |", "|---|---|", *lines])


def every_row(results: Results) -> str:
    parts = [f"Run of {start}: {machine_text(each)}" for start, each in results.used_runs().items()]
    parts += [f"## {group}\n\n{table(rows)}" for group, rows in by_group(results.rows).items()]
    if results.large:
        parts.append(f"## Large data\n\n{large_table(results.large.values())}")
    if results.rows:
        parts.append(f"## Checks\n\n{check_table(results.rows)}")
    if results.unmeasured:
        lines = (f"- {name}: {reason}" for name, reason in sorted(results.unmeasured.items()))
        parts.append("\n".join(["## Not measured\n", *lines]))
    return "\n\n".join(parts)


def fill(page: Path, text: str) -> None:
    before, _, rest = page.read_text().partition(BEGIN)
    replace_file(page, f"{before}{BEGIN}{text}\n{END}{rest.partition(END)[2]}")


def publish(results: Results) -> None:
    results.save()
    fill(ROWS, every_row(results))
    fill(SUMMARY, summary(results))
