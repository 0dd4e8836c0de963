"""Selection by information on the same codes, against praznik and the plain definitions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from harness.calls import RCall
from harness.case import Array, Arrays, Case, Check, Group
from harness.datasets import cropped_yale, mat_file
from harness.pipelines import also_with_avx2, facespace_fit
from scipy.special import entr

IN_PRAZNIK = ("mi", "jmi", "mrmr", "cmim", "jmim", "disr")
CRITERIA = (*IN_PRAZNIK, "icap", "cife")
TIE = 1e-7
MOST_DEFINED_PICKS, MOST_PEER_PICKS = 50, 200  # beyond these, NumPy and praznik take minutes


def by_frequency(bins: int, x: Array) -> Array:
    edges = np.quantile(x, np.arange(1, bins) / bins, axis=0)
    return np.asarray(sum(x > edge for edge in edges))


def by_width(bins: int, x: Array) -> Array:
    return np.asarray(np.minimum(bins - 1, (x - x.min(0)) * bins // np.ptp(x, axis=0)))


def as_they_are(x: Array) -> Array:
    return np.asarray(x - x.min())


def coded(load: Callable[[], Arrays], code: Callable[[Array], Array], picks: int) -> Arrays:
    data = load()
    return {"x": code(data["x"]).astype(np.uint8), "y": data["y"], "picks": np.array(picks)}


def joint_entropies(x: Array, other: Array) -> Array:
    """Of each column with one more variable."""
    offsets = (int(x.max()) + 1) * other.astype(np.int64)
    terms = entr(np.arange(len(x) + 1) / len(x))
    return np.array([terms[np.bincount(offsets + column)].sum() for column in x.T])


def definition_error(criterion: str, data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """How far any pick's score is from its definition, or from the best that was on offer."""
    if theirs is not ours:
        return 0
    x, y = np.asfortranarray(data["x"]), data["y"]
    h_x, h_xy = joint_entropies(x, 0 * y), joint_entropies(x, y)
    h_y = entr(np.bincount(y) / len(y)).sum()
    scores = relevance = h_x + h_y - h_xy
    on_offer, error, with_picks, with_both = h_x > 0, 0.0, [], []
    for rank, (pick, score) in enumerate(zip(ours["indices"], ours["scores"], strict=True)):
        error = max(error, abs(scores[pick] - score), scores[on_offer].max() - score)
        on_offer[pick] = False
        with_picks.append(joint_entropies(x, x[:, pick]))
        with_both.append(joint_entropies(x, y + (y.max() + 1) * x[:, pick]))
        picks, h_xs, h_xsy = (
            ours["indices"][: rank + 1, None],
            np.array(with_picks),
            np.array(with_both),
        )
        joint, shared = h_xs + h_y - h_xsy, h_x + h_x[picks] - h_xs
        net = shared - (h_xy + h_xy[picks] - h_y - h_xsy)
        scores = {
            "mi": relevance,
            "jmi": joint.sum(0),
            "mrmr": relevance - shared.mean(0),
            "cmim": np.minimum(relevance, (joint - relevance[picks]).min(0)),
            "jmim": joint.min(0),
            "disr": (joint / h_xsy).sum(0),
            "icap": relevance - np.maximum(0, net).sum(0),
            "cife": relevance - net.sum(0),
        }[criterion]
    return error


def order_error(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    """The scores' largest difference, up to and including the first pick that differs: only a tie
    may part the two orders. praznik's CMIM stops once no score is positive."""
    count = len(theirs["indices"])
    differing = np.flatnonzero(ours["indices"][:count] != theirs["indices"])
    end = differing[0] + 1 if len(differing) else count
    mine, other = ours["scores"][:end], theirs["scores"][:end]
    return float(np.max(np.abs(mine - other) / np.maximum(1, np.abs(other))))


SAME_ORDER = Check("difference of scores along the order of selection", TIE, order_error)


def row(
    criterion: str,
    name: str,
    load: Callable[[], Arrays],
    code: Callable[[Array], Array],
    picks: int,
) -> Case:
    ours = facespace_fit(
        f"{criterion}(k={picks}, bins=256)",
        lambda model: {key: model.array(criterion, key) for key in ("indices", "scores")},
    )
    peers, checks = [], []
    if criterion in IN_PRAZNIK and picks <= MOST_PEER_PICKS:
        peers, checks = [RCall("praznik", "information", f"praznik_{criterion}")], [SAME_ORDER]
    if picks <= MOST_DEFINED_PICKS:
        checks.append(
            Check("distance from the definition", TIE, partial(definition_error, criterion))
        )
    title = f"{criterion.upper()}, {name}, {picks} picks"
    return Case(title, partial(coded, load, code, picks), ours, peers, checks)


YALE = "CroppedYale 2000×5236"
SETS: list[tuple[str, Callable[[], Arrays], Callable[[Array], Array], int]] = [
    ("colon 62×2000", partial(mat_file, "tables/colon.mat"), as_they_are, 50),
    (
        "madelon 2600×500 in 10 bins",
        partial(mat_file, "tables/madelon.mat"),
        partial(by_frequency, 10),
        50,
    ),
    ("BASEHOCK 1993×4862", partial(mat_file, "tables/BASEHOCK.mat"), as_they_are, 20),
    (f"{YALE} in 20 bins", cropped_yale, partial(by_frequency, 20), 15),
]
LONG_JMI = row("jmi", f"{YALE} in 20 bins", cropped_yale, partial(by_frequency, 20), 200)
GROUP = Group.SELECTING
CASES = [
    replace(LONG_JMI, ours=also_with_avx2(LONG_JMI.ours)),
    # The criteria share their counting, so two of them stand for the rest on all but one set.
    *(row(criterion, *data_set) for criterion in ("mi", "jmi") for data_set in SETS),
    *(row(criterion, *SETS[1]) for criterion in CRITERIA[2:]),
    row("jmi", f"{YALE} in 20 equal-width bins", cropped_yale, partial(by_width, 20), 60),
    row("jmi", f"{YALE} in 20 bins", cropped_yale, partial(by_frequency, 20), 2618),
]
