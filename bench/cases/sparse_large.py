"""A million sparse rows of a million features, which must fit in 3 GB with the data."""

from collections.abc import Callable

import numpy as np
from harness.case import Arrays, Case, Check, Group
from harness.library import Fitted
from harness.pipelines import facespace_fit
from scipy import sparse

SIZE, PER_ROW, TELLING = 1_000_000, 50, 10
DATA_BYTES = 12 * SIZE * PER_ROW


def counts() -> Arrays:
    """A row has one value in each band of columns. The first mostly tells which of two classes."""
    random, band = np.random.default_rng(0), SIZE // PER_ROW
    y = random.integers(2, size=SIZE, dtype=np.int32)
    columns = random.integers(band, size=(SIZE, PER_ROW), dtype=np.int32)
    columns += band * np.arange(PER_ROW, dtype=np.int32)
    columns[:, 0] = 2 * random.integers(TELLING // 2, size=SIZE) + (y ^ (random.random(SIZE) < 0.1))
    values = random.integers(1, 4, size=columns.size, dtype=np.int8).astype(float)
    starts = np.arange(0, columns.size + 1, PER_ROW, dtype=np.int32)
    return {"x": sparse.csr_array((values, columns.ravel(), starts), (SIZE, SIZE)), "y": y}


def first_picks(stage: str) -> Callable[[Fitted], Arrays]:
    return lambda model: {"best": model.array(stage, "indices")[:TELLING]}


def heaviest(model: Fitted) -> Arrays:
    weights = abs(model.array("logistic", "components")).reshape(-1, SIZE)[0]
    return {"best": np.argsort(-weights)[:TELLING]}


FINDS_THEM = Check(
    "telling features missed", 0, lambda data, ours, _: float(np.sum(ours["best"] >= TELLING))
)
GROUP = Group.SELECTING
CASES = [
    Case(
        f"{title}, generated sparse 1,000,000×1,000,000",
        counts,
        facespace_fit(pipeline, read),
        [],
        [FINDS_THEM],
        most_bytes=3 * 10**9 - DATA_BYTES,
        group=group,
    )
    for title, pipeline, read, group in (
        ("Fisher score", "fisher_score", first_picks("fisher_score"), GROUP),
        ("JMI of 100", "jmi(k=100)", first_picks("jmi"), GROUP),
        ("Logistic fit", "logistic", heaviest, Group.CLASSIFYING),
    )
]
