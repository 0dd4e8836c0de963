"""Time facespace beside its peers, check that the results agree, and print a table."""

import argparse
import math
import re
import sys
import traceback
from dataclasses import replace
from fnmatch import fnmatchcase

from . import pages, table
from .case import Case, Failed, Skipped, discover
from .race import race

OPTIONS = {
    "--list": "name the rows and stop",
    "--missing": "only the rows that docs/benchmark.md lacks, smallest input first",
    "--ours": "only rows that it has: time facespace anew, and keep the peers' figures",
    "--patient": "let slow peers run to the end",
    "--write": "update docs/benchmark.md after each row, and the summary in docs/performance.md",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help="run the rows whose names contain one of these globs, in any letter case",
    )
    parser.add_argument(
        "--skip", action="append", default=[], metavar="PATTERN", help="leave out such rows"
    )
    for option, text in OPTIONS.items():
        parser.add_argument(option, action="store_true", help=text)
    return parser.parse_args()


def matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower().replace("×", "x"), f"*{pattern}*".lower().replace("×", "x"))


def input_size(name: str) -> float:
    sizes = re.findall(r"\d+(?:×\d+)+", name)
    return math.prod(map(int, sizes[0].split("×"))) if sizes else math.inf


def is_chosen(name: str, arguments: argparse.Namespace, known: bool) -> bool:
    return (
        any(matches(name, pattern) for pattern in arguments.patterns or [""])
        and not any(matches(name, pattern) for pattern in arguments.skip)
        and not (arguments.missing if known else arguments.ours)
    )


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def measure_row(family: str, case: Case, patient: bool, old: table.Row | None) -> table.Row:
    """The peers' figures are those of `old`, if it has any."""
    kept = old if old and old.peer and not case.most_ratio else None
    entries = []
    for entry in race(family, replace(case, peers=()) if kept else case, patient):
        for each in (entry, *entry.interfaces):
            report(f"    {each.name}: {table.time_text(each)}")
        entries.append(entry)
    ours, *peers = entries
    return table.beside_old_peers(ours, kept) if kept else table.row(case.name, ours, peers)


def run(chosen: list[tuple[str, Case]], cases: list[Case], arguments: argparse.Namespace) -> int:
    rows, measured, notes, status = pages.read_rows(), [], [], 0
    try:
        for family, case in chosen:
            report(case.name)
            old = rows[case.name] if arguments.ours else None
            try:
                rows[case.name] = measure_row(family, case, arguments.patient, old)
                measured.append(rows[case.name])
            except Skipped as reason:
                notes.append(f"- Skipped {case.name}: {reason}")
            except Exception as failure:  # a long run goes on with the next row
                if not isinstance(failure, Failed):
                    traceback.print_exc()
                report(f"    FAILED: {failure}")
                notes.append(f"- FAILED {case.name}: {failure}")
                rows.pop(case.name, None)  # an earlier figure for it must not stand
                status = 1
            if arguments.write and (measured or status):
                pages.write_pages(rows, cases, pages.setting())
    except KeyboardInterrupt:
        notes.append("- Interrupted; --missing finds the rows that were never measured.")
        status = 130
    if arguments.write:
        pages.write_pages(rows, cases, None)
    if measured:
        print(table.table(measured), "", pages.setting(), sep="\n")
    print(*notes, sep="\n")
    return status


def main() -> int:
    arguments, found, known = parse_arguments(), discover(), pages.read_rows()
    for pattern in arguments.patterns:
        if not any(matches(case.name, pattern) for _, case in found):
            report(f"No row matches '{pattern}'; bench/run --list names them.")
            return 2
    chosen = [(f, case) for f, case in found if is_chosen(case.name, arguments, case.name in known)]
    if arguments.missing:
        chosen.sort(key=lambda pair: input_size(pair[1].name))
    if arguments.list:
        print(*(case.name for _, case in chosen), sep="\n")
        return 0
    return run(chosen, [case for _, case in found], arguments)


if __name__ == "__main__":
    sys.exit(main())
