"""Times the contenders of one case, one after another, and checks their results."""

import itertools
import math
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .case import Arrays, Case, Check, Contender, Cost, Failed, Job, Session
from .operations import share_of_peak

SHORTEST_CAP = 1.0
CAP_IN_OUR_TIMES = 100
BISECTIONS = 3
MOST_GROWTH = 12
FEWEST_RUNS, MOST_RUNS = 3, 300
SECONDS_FOR_FEWEST, SECONDS_FOR_MOST = 1.5, 0.15
SECONDS_FOR_AN_INTERFACE = 0.08
FEWEST_TURNS, SHORTEST_DUEL, LONGEST_DUEL = 4, 0.15, 5.0


@dataclass(frozen=True)
class Entry:
    """Without a cost, the contender had not finished at the cap."""

    name: str
    cost: Cost | None
    cap: float | None = None
    remark: str = ""
    interfaces: Sequence["Entry"] = ()
    share_of_peak: float | None = None

    @property
    def seconds(self) -> float:
        return self.cost.seconds if self.cost else self.cap or math.inf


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


def best_of_repeats(session: Session, tolerance: float, first: Cost) -> Cost:
    """The first run warms up."""
    costs, spent = [first], first.seconds
    while len(costs) < MOST_RUNS and spent < (
        SECONDS_FOR_FEWEST if len(costs) < FEWEST_RUNS else SECONDS_FOR_MOST
    ):
        cost = session.run(tolerance, None)
        assert cost
        costs.append(cost)
        spent += cost.seconds
    return Cost(min(c.seconds for c in costs), max(c.peak_bytes for c in costs))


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
    peak_bytes = 0

    def too_loose(tolerance: float) -> bool:
        nonlocal peak_bytes
        if cost := session.run(tolerance, cap):
            # Later runs reuse memory that the process has kept.
            peak_bytes = max(peak_bytes, cost.peak_bytes)
            if judge.fault(result := session.result()):
                misses[tolerance] = result
            else:
                passes[tolerance] = Cost(cost.seconds, peak_bytes)
        return tolerance in misses

    tight = next((tolerance for tolerance in tolerances if not too_loose(tolerance)), None)
    if tight is None:
        raise Failed(f"at its tightest tolerance, {judge.fault(misses[min(misses)])}")
    # A step of the list gains about 10 times: after a miss by 100, the capped step misses too.
    if misses and (passes or not judge.fault(misses[min(misses)], slack=100)):
        for _ in range(BISECTIONS):
            middle = math.sqrt(min(misses) * tight)
            if not too_loose(middle):
                tight = middle
    return best_of_repeats(session, max(passes), passes[max(passes)]) if passes else None


def cap_for(case: Case, peer: Contender, ours: Entry, earlier: Sequence[Entry]) -> float | None:
    finished = [entry.seconds for entry in earlier if entry.cost]
    if not finished and not peer.tolerances and not case.cap_in_our_times:
        return None  # its result is what ours is checked against
    longest = (case.cap_in_our_times or CAP_IN_OUR_TIMES) * ours.seconds
    return max(SHORTEST_CAP, min([longest, *finished]))


@contextmanager
def session_of(contender: Contender, family: str, case: Case, data: Arrays) -> Iterator[Session]:
    with (
        tempfile.TemporaryDirectory(prefix="facespace-bench-") as folder,
        closing(contender.open(Job(family, case.name, data, Path(folder)))) as session,
    ):
        try:
            yield session
        except Failed as failure:
            raise Failed(f"{contender.name}: {failure}") from None


def growth(session: Session, whole: Cost) -> str:
    """From a tenth of the input, which the session has, to the whole."""
    first = session.run(0, None)
    assert first
    tenth = best_of_repeats(session, 0, first)
    time, memory = whole.seconds / tenth.seconds, whole.peak_bytes / tenth.peak_bytes
    remark = f"{time:.1f}× the time and {memory:.1f}× the memory"
    if max(time, memory) > MOST_GROWTH:
        raise Failed(f"the whole takes {remark}, above {MOST_GROWTH}×")
    return remark


def through(interface: Contender, family: str, case: Case, judge: Judge) -> Entry:
    """Times another interface, which has to give what C gave."""
    with session_of(interface, family, case, judge.data) as session:
        costs, end = [session.run(0, None)], time.perf_counter() + SECONDS_FOR_AN_INTERFACE
        while costs[0] and costs[0].seconds < SECONDS_FOR_MOST and time.perf_counter() < end:
            costs.append(session.run(0, None))
        for key, theirs in session.result().items():
            ours = judge.ours[key]
            allowed = 1e-6 * float(np.abs(ours).max())
            if key == "accuracy":  # `evaluate` gives its trial another seed
                allowed += 3 * math.sqrt(2 * ours * (1 - ours) / judge.data["probes"].shape[0])
            if ours.shape != theirs.shape or not abs(ours.astype(float) - theirs).max() <= allowed:
                raise Failed(f"{key} differs from what C gave")
    return Entry(interface.name, min(filter(None, costs), key=lambda cost: cost.seconds))


def duel(family: str, case: Case, most_ratio: float) -> list[Entry]:
    """Ours and one peer take turns, so that a busy moment slows both. While ours is too slow they
    go on, as each best time only comes nearer to the truth."""
    data, contenders = case.data(), (case.ours, *case.peers)
    with (
        session_of(contenders[0], family, case, data) as ours,
        session_of(contenders[1], family, case, data) as theirs,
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
        Judge(case.checks, data, ours.result()).require(theirs.result())
    if ratio > most_ratio:
        raise Failed(f"it takes {ratio:.2f}× the time of {contenders[1].name}")
    return [Entry(each.name, cost) for each, cost in zip(contenders, best, strict=True)]


def race(family: str, case: Case, patient: bool) -> Iterator[Entry]:
    """facespace first, then each peer."""
    if case.most_ratio:
        yield from duel(family, case, case.most_ratio)
        return
    data = case.data()
    with session_of(case.ours, family, case, data) as session:
        first = session.run(0, None)
        assert first
        judge = Judge(case.checks, data, session.result())
        judge.require(judge.ours)
        whole = best_of_repeats(session, 0, first)
    if case.most_seconds and whole.seconds > case.most_seconds:
        raise Failed(f"it takes {whole.seconds:.3g} s, above {case.most_seconds:g} s")
    if case.most_bytes and whole.peak_bytes > case.most_bytes:
        raise Failed(f"it needs {whole.peak_bytes:,} bytes, above {case.most_bytes:,}")
    remark = ""
    if case.tenth:
        with session_of(case.tenth, family, case, data) as session:
            remark = growth(session, whole)
    interfaces = [through(each, family, case, judge) for each in case.ours.interfaces]
    share = share_of_peak(judge.ours, whole.seconds)
    ours = Entry(case.ours.name, whole, None, remark, interfaces, share)
    yield ours

    entries: list[Entry] = []
    for peer in case.peers:
        cap = None if patient else cap_for(case, peer, ours, entries)
        with session_of(peer, family, case, data) as session:
            if peer.tolerances:
                cost = measure_tuned(session, peer.tolerances, judge, cap)
            else:
                cost = measure_plain(session, judge, cap)
        entries.append(Entry(peer.name, cost, cap))
        yield entries[-1]
