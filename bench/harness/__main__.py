"""Time facespace beside its peers, check that the results agree, and print a table."""

import argparse
import sys
import time
import traceback
from dataclasses import replace
from fnmatch import fnmatchcase

from threadpoolctl import threadpool_limits

from . import table
from .case import Case, Failed, Skipped, discover
from .machine import this_machine
from .order import turn
from .pages import publish
from .race import race
from .results import Results, start_of_run

OPTIONS = {
    "--list": "name the rows in the order of a run, and stop",
    "--missing": "only the rows that bench/results.json lacks",
    "--patient": "let slow peers run to the end",
    "--write": "update bench/results.json and the two pages after each row",
}
NOT_REACHED = "no run has reached it"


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
    parser.add_argument(
        "--cap", type=float, metavar="TIMES", help="stop peers at this multiple of our time"
    )
    for option, text in OPTIONS.items():
        parser.add_argument(option, action="store_true", help=text)
    return parser.parse_args()


def matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower().replace("×", "x"), f"*{pattern}*".lower().replace("×", "x"))


def is_chosen(name: str, arguments: argparse.Namespace, known: bool) -> bool:
    return (
        any(matches(name, pattern) for pattern in arguments.patterns or [""])
        and not any(matches(name, pattern) for pattern in arguments.skip)
        and not (arguments.missing and known)
    )


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def measure(family: str, case: Case, patient: bool, results: Results) -> bool:
    """False if the row failed. An earlier figure for it does not stand."""
    try:
        row = race(family, case, patient)
    except Skipped as reason:
        report(f"    skipped: {reason}")
        if case.name not in results.rows:
            results.unmeasured[case.name] = f"skipped, as it {reason}"
        return True
    except Exception as failure:  # a long run goes on with the next row
        if not isinstance(failure, Failed):
            traceback.print_exc()
        report(f"    FAILED: {failure}")
        results.rows.pop(case.name, None)
        results.unmeasured[case.name] = f"FAILED: {failure}"
        return False
    for each in (row.ours, *row.interfaces, *row.peers):
        report(f"    {each.name}: {table.time_text(each)}")
    results.rows[case.name] = row
    results.unmeasured.pop(case.name, None)
    return True


def run(chosen: list[tuple[str, Case]], results: Results, arguments: argparse.Namespace) -> int:
    began, failed, status = time.perf_counter(), [], 0
    results.runs[start_of_run()] = this_machine()
    report(table.machine_text(this_machine()))
    # After a check, this process's BLAS threads would spin on the cores that a contender needs.
    threadpool_limits(1, "blas")
    try:
        for number, (family, case) in enumerate(chosen, 1):
            report(f"[{number}/{len(chosen)}, {time.perf_counter() - began:.0f} s] {case.name}")
            if not measure(family, case, arguments.patient, results):
                failed.append(case.name)
            if arguments.write:
                publish(results)
    except KeyboardInterrupt:
        report("Interrupted. After --write, --missing goes on from here.")
        status = 130
    print(table.table({n: row for n, row in results.rows.items() if row.run == start_of_run()}))
    for name in failed:
        print(f"- {name}: {results.unmeasured[name]}")
    return status or int(bool(failed))


def main() -> int:
    arguments, results = parse_arguments(), Results.load()
    found = sorted(discover(), key=lambda pair: turn(pair[1]))
    for pattern in arguments.patterns:
        if not any(matches(case.name, pattern) for _, case in found):
            report(f"No row matches '{pattern}'; bench/run --list names them.")
            return 2
    chosen = [(f, c) for f, c in found if is_chosen(c.name, arguments, c.name in results.rows)]
    if arguments.cap:
        chosen = [(family, replace(c, cap_in_our_times=arguments.cap)) for family, c in chosen]
    if arguments.list:
        print(*(case.name for _, case in chosen), sep="\n")
        return 0
    names = [case.name for _, case in found]
    results.rows = {name: row for name, row in results.rows.items() if name in names}
    results.unmeasured = {
        name: results.unmeasured.get(name, NOT_REACHED)
        for name in names
        if name not in results.rows
    }
    return run(chosen, results, arguments)


if __name__ == "__main__":
    sys.exit(main())
