"""Peak memory and growth of time on tall, wide and large tables, through the C API."""

import argparse
import json
import math
import multiprocessing
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from ctypes import byref, c_char_p
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np
from harness.case import BUILD, Failed
from harness.library import Data, Model, call, parse
from harness.machine import this_machine
from harness.pages import publish
from harness.results import LargeFit, Results, start_of_run
from harness.table import LARGE_HEADER, large_line

CLASSES, FACTORS = 10, 16
MOST_MEMORY = 3  # times the data as doubles
SLACK = 1.75  # on the documented growth, for caches and noise; a square law would need 4


@dataclass(frozen=True)
class Shape:
    rows: int
    features: int
    dtype: str

    def __str__(self) -> str:
        return f"{self.rows}x{self.features}"

    def scaled(self, share: float) -> "Shape":
        """With that share of its longer side."""
        if self.rows > self.features:
            return replace(self, rows=round(share * self.rows))
        return replace(self, features=round(share * self.features))


SHAPES = {
    "tall": Shape(1_000_000, 100, "float64"),
    "wide": Shape(200, 500_000, "float64"),
    "large": Shape(50_000, 4096, "uint8"),
}

# Each pipeline's time over n d, as docs/methods.md gives it, from the shape and the fitted stage.
METHODS: dict[str, Callable[[Shape, Any], float]] = {
    "pca": lambda shape, _: min(shape.rows, shape.features),
    "lda": lambda shape, _: min(shape.rows, shape.features),
    "lddr": lambda _, stage: stage["iterations"],
    "fisher_score(k=20)": lambda *_: 1,
    "jmi(k=20)": lambda *_: 1,
    "naive_bayes": lambda *_: 1,
    "tree": lambda _, stage: stage["depth"],
    "logistic": lambda _, stage: stage["iterations"],
    "forest": lambda shape, _: math.log(shape.rows) / math.sqrt(shape.features),
    "svm": lambda shape, _: shape.rows,
}
# The share of the longer side, where the whole would take minutes. Such a table is too small
# beside the process itself for MOST_MEMORY to apply.
SHARES = {
    ("tall", "svm"): 0.04,
    ("large", "svm"): 0.2,
    ("tall", "logistic"): 0.1,
    ("large", "logistic"): 0.2,
    ("tall", "forest"): 0.1,
    ("large", "forest"): 0.2,
}


@dataclass(frozen=True)
class Fit:
    seconds: float
    memory: float  # the peak, over the data as doubles
    work: float  # by the documented complexity


def write_tables(whole: Shape, parts: Iterable[Shape], folder: Path) -> None:
    """Overlapping classes in a few hidden factors, which all features mix, and uniform noise."""
    random = np.random.default_rng(0)
    y = np.arange(whole.rows) % CLASSES
    hidden = 1.5 * random.normal(size=(CLASSES, FACTORS))[y]
    hidden += random.normal(size=hidden.shape)
    mixing = random.standard_normal((FACTORS, whole.features), np.float32)
    x = (3 * hidden).astype(np.float32) @ mixing
    x += 96 + 64 * random.random(x.shape, np.float32)
    x.clip(0, 255, out=x)
    for shape in parts:
        np.save(folder / f"{shape}.npy", x[: shape.rows, : shape.features].astype(shape.dtype))
        np.save(folder / f"{shape}-labels.npy", y[: shape.rows])


def fit_here(pipeline: str, shape: Shape, folder: Path) -> Fit:
    data = Data(np.load(folder / f"{shape}.npy"), np.load(folder / f"{shape}-labels.npy"))
    spec, text = parse(pipeline), c_char_p()
    start = time.perf_counter()
    model = Model(spec, data)
    seconds = time.perf_counter() - start
    # Unlike getrusage's, this peak does not start at the parent's.
    (peak,) = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    call("fsp_model_describe", model, byref(text))
    (stage,) = json.loads(text.value or b"")["stages"]
    values = shape.rows * shape.features
    return Fit(seconds, 1024 * int(peak) / (8 * values), values * METHODS[pipeline](shape, stage))


def fit(pipeline: str, shape: Shape, folder: Path) -> Fit:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(fit_here, pipeline, shape, folder).result()


def measure(name: str, pipeline: str, shape: Shape, folder: Path) -> LargeFit:
    quarter, whole = fit(pipeline, shape.scaled(1 / 4), folder), fit(pipeline, shape, folder)
    growth, documented = whole.seconds / quarter.seconds, whole.work / quarter.work
    missed = {
        "memory": whole.memory >= MOST_MEMORY and (name, pipeline) not in SHARES,
        "growth": growth > SLACK * documented,
    }
    return LargeFit(
        run=start_of_run(),
        method=pipeline,
        shape=name,
        rows=shape.rows,
        features=shape.features,
        seconds=whole.seconds,
        peak_over_data=whole.memory,
        growth=growth,
        documented_growth=documented,
        misses=[what for what, miss in missed.items() if miss],
    )


def measure_all(name: str, pipelines: list[str], scale: float, results: Results | None) -> bool:
    """False if a fit failed or missed a limit. Each goes into `results`, if given."""
    whole, met = SHAPES[name].scaled(scale), True
    shapes = {pipeline: whole.scaled(SHARES.get((name, pipeline), 1)) for pipeline in pipelines}
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:  # not in /tmp, which may be memory
        parts = {shape.scaled(share) for shape in shapes.values() for share in (1, 1 / 4)}
        write_tables(whole, parts, Path(folder))
        for pipeline, shape in shapes.items():
            key, found = f"{name} {pipeline}", {}
            try:
                found[key] = measure(name, pipeline, shape, Path(folder))
                print(large_line(found[key]), flush=True)
            except Failed as failure:
                print(f"{key} FAILED: {failure}", file=sys.stderr)
            met = met and key in found and not found[key].misses
            if results:
                results.large.pop(key, None)
                results.large |= found
                publish(results)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run --large", description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help="run the rows whose names, such as 'wide lda', contain one of these globs",
    )
    parser.add_argument("--scale", type=float, default=1, help="share of each longer side")
    parser.add_argument("--write", action="store_true", help="update the results and the pages")
    arguments = parser.parse_args()
    globs = [f"*{pattern.lower()}*" for pattern in arguments.patterns or [""]]
    chosen = {
        name: [p for p in METHODS if any(fnmatchcase(f"{name} {p}", glob) for glob in globs)]
        for name in SHAPES
    }
    if not any(chosen.values()):
        parser.error(f"no row matches; the shapes are {', '.join(SHAPES)}")

    results = Results.load() if arguments.write else None
    if results:
        results.runs[start_of_run()] = this_machine()
    print(LARGE_HEADER)
    met = [
        measure_all(name, each, arguments.scale, results) for name, each in chosen.items() if each
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
