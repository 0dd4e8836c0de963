"""Time facespace beside its peers, check that the results agree, and print a table."""

import argparse
import sys
from fnmatch import fnmatchcase

from . import table
from .case import Case, Failed, Skipped, discover
from .race import race


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help="run the rows whose names contain one of these globs, in any letter case",
    )
    parser.add_argument("--list", action="store_true", help="name the rows and stop")
    parser.add_argument("--patient", action="store_true", help="let slow peers run to the end")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    return parser.parse_args()


def matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower().replace("×", "x"), f"*{pattern}*".lower().replace("×", "x"))


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def measure_row(family: str, case: Case, patient: bool) -> str:
    entries = []
    for entry in race(family, case, patient):
        report(f"    {entry.name}: {table.time_text(entry)}")
        entries.append(entry)
    return table.row(case.name, entries[0], entries[1:])


def main() -> int:
    arguments = parse_arguments()
    cases = discover()
    names = [case.name for _, case in cases]
    for pattern in arguments.patterns:
        if not any(matches(name, pattern) for name in names):
            report(f"No row matches '{pattern}'; bench/run --list names them.")
            return 2
    patterns = arguments.patterns or [""]
    chosen = [(f, case) for f, case in cases if any(matches(case.name, p) for p in patterns)]
    if arguments.list:
        print(*(case.name for _, case in chosen), sep="\n")
        return 0

    rows: dict[str, str] = {}
    notes, status = [], 0
    for family, case in chosen:
        report(case.name)
        try:
            rows[case.name] = measure_row(family, case, arguments.patient)
        except Skipped as reason:
            notes.append(f"- Skipped {case.name}: {reason}")
        except Failed as failure:
            notes.append(f"- FAILED {case.name}: {failure}")
            names.remove(case.name)  # an earlier figure for it must not stand
            status = 1
        if arguments.write and (rows or status):
            table.write_page(rows, names)
    print(table.table(rows.values()), "", table.setting(), *notes, sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
