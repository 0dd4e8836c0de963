"""Checks that several families share."""

import numpy as np

from .case import Arrays, Check


def equal_values(key: str, allowed: float) -> Check:
    """The largest relative difference of any entry."""

    def error(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
        mine, other = ours[key].ravel(), theirs[key].ravel()
        if len(mine) != len(other):
            return np.inf
        size = np.maximum(np.abs(other), np.finfo(float).tiny)
        return float(np.max(np.abs(mine - other) / size))

    return Check(f"relative difference of {key}", allowed, error)


SAME_LABELS = Check(
    "count of differing labels",
    0,
    lambda data, ours, theirs: int(np.sum(ours["labels"] != theirs["labels"])),
)


def largest_difference(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
    mine, other = ours["values"], theirs["values"]
    if mine.shape != other.shape:
        return np.inf
    return float(abs(mine - other).max() / abs(other).max())


SAME_VALUES = Check("difference, as a share of the largest value", 1e-6, largest_difference)
