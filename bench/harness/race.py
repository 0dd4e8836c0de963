"""Times the contenders of one case, one after another, and checks their results."""

import itertools
import math
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .case import Arrays, Case, Check, Contender, Cost, Failed, Job, Session
from .machine import this_machine
from .operations import share_of_bandwidth, share_of_products
from .results import Row, Timing, start_of_run

SHORTEST_CAP = 1.0
CAP_IN_OUR_TIMES = 25
BISECTIONS, SETTLED = 3, 0.9
MOST_GROWTH = 12
FEWEST_RUNS, MOST_RUNS = 3, 300
SECONDS_FOR_FEWEST, SECONDS_FOR_MOST = 1.0, 0.05
SECONDS_FOR_AN_INTERFACE = 0.3
LONG_FIT = 0.2  # is also timed on one thread
LONG_WITHOUT_PEER = 1.0  # is not repeated through the other interfaces
FEWEST_TURNS, SHORTEST_DUEL, LONGEST_DUEL = 4, 0.15, 5.0


def timing(contender: Contender, cost: Cost) -> Timing:
    return Timing(contender.name, cost.seconds, cost.peak_bytes, with_files=cost.with_files)


@dataclass(frozen=True)
class Judge:
    checks: Sequence[Check]
    data: Arrays
    ours: Arrays

    def fault(self, result: Arrays, slack: float = 1) -> str | None:
        for check in self.checks:
            error = check.error(self.data, self.ours, result)
            if not error <= slack * check.allowed:
                return f"{check.name} is {error:.3g}, above {check.allowed:g}"
        return None

    def require(self, result: Arrays) -> None:
        if fault := self.fault(result):
            raise Failed(fault)


def best_of_repeats(
    session: Session, tolerance: float, first: Cost, budget: float = SECONDS_FOR_FEWEST
) -> Cost:
    """The first run warms up."""
    costs, start = [first], time.perf_counter() - first.seconds
    while len(costs) < MOST_RUNS and time.perf_counter() - start < (
        budget if len(costs) < FEWEST_RUNS else SECONDS_FOR_MOST
    ):
        cost = session.run(tolerance, None)
        assert cost
        costs.append(cost)
    best = min(costs, key=lambda cost: cost.seconds)
    return replace(best, peak_bytes=max(cost.peak_bytes for cost in costs))


def best_run(session: Session, budget: float = SECONDS_FOR_FEWEST) -> Cost:
    first = session.run(0, None)
    assert first
    return best_of_repeats(session, 0, first, budget)


def measure_plain(session: Session, judge: Judge, cap: float | None) -> Cost | None:
    first = session.run(0, cap)
    if not first:
        return None
    judge.require(session.result())
    return best_of_repeats(session, 0, first)


def measure_tuned(
    session: Session, tolerances: Sequence[float], judge: Judge, cap: float | None
) -> Cost | None:
    """The cost at the loosest tolerance that passes: down the list, then by bisection."""
    passes: dict[float, Cost] = {}
    misses: dict[float, Arrays] = {}
    peak_bytes, last_miss_seconds = 0, 0.0

    def too_loose(tolerance: float) -> bool:
        nonlocal peak_bytes, last_miss_seconds
        if cost := session.run(tolerance, cap):
            # Later runs reuse memory that the process has kept.
            peak_bytes = max(peak_bytes, cost.peak_bytes)
            if judge.fault(result := session.result()):
                misses[tolerance], last_miss_seconds = result, cost.seconds
            else:
                passes[tolerance] = Cost(cost.seconds, peak_bytes)
        return tolerance in misses

    tight = next((tolerance for tolerance in tolerances if not too_loose(tolerance)), None)
    if tight is None:
        raise Failed(f"at its tightest tolerance, {judge.fault(misses[min(misses)])}")
    # A step of the list gains about 10 times: after a miss by 100, the capped step misses too.
    if misses and (passes or not judge.fault(misses[min(misses)], slack=100)):
        for _ in range(BISECTIONS):
            if passes and last_miss_seconds >= SETTLED * passes[max(passes)].seconds:
                break  # no tolerance between the two can be much quicker
            middle = math.sqrt(min(misses) * tight)
            if not too_loose(middle):
                tight = middle
    return best_of_repeats(session, max(passes), passes[max(passes)]) if passes else None


def cap_for(case: Case, peer: Contender, ours: float, earlier: Sequence[Timing]) -> float:
    finished = [each.seconds for each in earlier if not each.stopped]
    if not finished and not peer.tolerances and not case.cap_in_our_times:
        return math.inf  # its result is what ours is checked against
    longest = (case.cap_in_our_times or CAP_IN_OUR_TIMES) * ours
    return max(SHORTEST_CAP, min([longest, *finished]))


@contextmanager
def session_of(contender: Contender, row: Job) -> Iterator[Session]:
    with (
        tempfile.TemporaryDirectory(dir=row.folder) as folder,
        closing(contender.open(replace(row, folder=Path(folder)))) as session,
    ):
        try:
            yield session
        except Failed as failure:
            raise Failed(f"{contender.name}: {failure}") from None


def growth(session: Session, whole: Cost) -> str:
    """From a tenth of the input, which the session has, to the whole."""
    tenth = best_run(session)
    time, memory = whole.seconds / tenth.seconds, whole.peak_bytes / tenth.peak_bytes
    remark = f"{time:.1f}× the time and {memory:.1f}× the memory of a tenth"
    if max(time, memory) > MOST_GROWTH:
        raise Failed(f"the whole takes {remark}, above {MOST_GROWTH}×")
    return remark


def through(interface: Contender, job: Job, judge: Judge, budget: float) -> Timing:
    """Times another way to do our work, which has to give the same."""
    with session_of(interface, job) as session:
        cost = best_run(session, budget)
        for key, theirs in session.result().items():
            ours = judge.ours[key]
            allowed = 1e-6 * float(np.abs(ours).max())
            if key == "accuracy":  # `evaluate` gives its trial another seed
                allowed += 3 * math.sqrt(2 * ours * (1 - ours) / judge.data["probes"].shape[0])
            if ours.shape != theirs.shape or not abs(ours.astype(float) - theirs).max() <= allowed:
                raise Failed(f"{key} differs from what facespace first gave")
    return timing(interface, cost)


def duel(case: Case, job: Job, most_ratio: float) -> list[Timing]:
    """Ours and one peer take turns, so that a busy moment slows both. While ours is too slow they
    go on, as each best time only comes nearer to the truth."""
    contenders = case.ours, *case.peers
    with (
        session_of(contenders[0], job) as ours,
        session_of(contenders[1], job) as theirs,
    ):
        best, spent = [Cost(math.inf, 0)] * 2, 0.0
        for turn in itertools.count(1):
            for side, session in enumerate((ours, theirs)):
                cost = session.run(0, None)
                assert cost
                best[side] = min(best[side], cost, key=lambda each: each.seconds)
                spent += cost.seconds
            ratio = best[0].seconds / best[1].seconds
            enough = SHORTEST_DUEL if ratio <= most_ratio else LONGEST_DUEL
            if turn >= FEWEST_TURNS and spent >= enough:
                break
        Judge(case.checks, job.data, ours.result()).require(theirs.result())
    if ratio > most_ratio:
        raise Failed(f"it takes {ratio:.2f}× the time of {contenders[1].name}")
    return [timing(each, cost) for each, cost in zip(contenders, best, strict=True)]


def time_peers(case: Case, job: Job, judge: Judge, ours: float) -> list[Timing]:
    """The fastest first. `ours` sets the cap, and is infinite for none."""
    timings: list[Timing] = []
    for peer in case.peers:
        longest = cap_for(case, peer, ours, timings) if ours < math.inf else math.inf
        cap = longest if longest < math.inf else None
        with session_of(peer, job) as session:
            if peer.tolerances:
                cost = measure_tuned(session, peer.tolerances, judge, cap)
            else:
                cost = measure_plain(session, judge, cap)
        timings.append(timing(peer, cost) if cost else Timing(peer.name, longest, stopped=True))
    return sorted(timings, key=lambda each: (each.seconds, each.stopped))


def new_row(case: Case, ours: Timing, interfaces: list[Timing], peers: list[Timing]) -> Row:
    checks = {check.name: check.allowed for check in case.checks}
    return Row(str(case.group), start_of_run(), ours, interfaces, peers, checks)


def one_after_another(case: Case, job: Job, patient: bool) -> Row:
    with session_of(case.ours, job) as session:
        whole = best_run(session)
        judge = Judge(case.checks, job.data, session.result())
        judge.require(judge.ours)
    if case.most_seconds and whole.seconds > case.most_seconds:
        raise Failed(f"it takes {whole.seconds:.3g} s, above {case.most_seconds:g} s")
    if case.most_bytes and whole.peak_bytes > case.most_bytes:
        raise Failed(f"it needs {whole.peak_bytes:,} bytes, above {case.most_bytes:,}")
    remark, speed_up = "", None
    if case.tenth:
        with session_of(case.tenth, job) as session:
            remark = growth(session, whole)
    if case.ours.one_thread and whole.seconds > LONG_FIT:
        alone = through(case.ours.one_thread, job, judge, 2 * SECONDS_FOR_FEWEST)
        speed_up = alone.seconds / whole.seconds
    others = case.ours.interfaces if case.peers or whole.seconds < LONG_WITHOUT_PEER else ()
    interfaces = [through(each, job, judge, SECONDS_FOR_AN_INTERFACE) for each in others]
    # A stopped peer's lower bound is to hold for every interface.
    slowest = max([whole.seconds, *(each.seconds for each in interfaces if not each.with_files)])
    peers = time_peers(case, job, judge, math.inf if patient else slowest)
    return replace(
        new_row(case, timing(case.ours, whole), interfaces, peers),
        speed_up=speed_up,
        share_of_products=share_of_products(judge.ours, whole.seconds, this_machine()),
        share_of_bandwidth=share_of_bandwidth(judge.ours, whole.seconds, this_machine()),
        remark=remark,
    )


def race(family: str, case: Case, patient: bool) -> Row:
    with tempfile.TemporaryDirectory(prefix="facespace-bench-") as folder:
        job = Job(family, case.name, case.data(), Path(folder))
        if not case.most_ratio:
            return one_after_another(case, job, patient)
        ours, peer = duel(case, job, case.most_ratio)
        return new_row(case, ours, [], [peer])
