"""The order of a run, so that one that is stopped early has the rows that matter most."""

import math
import re

from .case import Case

HEADLINES = re.compile(
    r"(PCA|Logistic fit,|Fisher score).*float|kNN predict 1,|LDDR,|(JMI|AdaBoost), CroppedYale"
)
LONGEST = "`reproduce`"
SMALL_VALUES = 100_000


def input_values(name: str) -> float:
    sizes = re.findall(r"\d+(?:×\d+)+", name)
    return math.prod(map(int, sizes[0].split("×"))) if sizes else math.inf


def turn(case: Case) -> int:
    """The headline figures, the other rows that may count, the small ones, those with no rival."""
    if case.name.startswith(LONGEST):
        return 4
    if input_values(case.name) < SMALL_VALUES:
        return 2
    if not case.peers or case.most_ratio:
        return 3
    return 0 if HEADLINES.match(case.name) else 1
