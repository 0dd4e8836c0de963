"""Peak memory and growth of time on tall, wide and large tables, through the C API."""

import argparse
import json
import multiprocessing
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from ctypes import byref, c_char_p
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np
from harness.case import BUILD, Failed
from harness.library import Data, Model, call, parse

CLASSES, FACTORS = 10, 16
MOST_MEMORY = 3  # times the data as doubles
SLACK = 1.75  # on the documented growth, for caches and noise; a square law would need 4


@dataclass(frozen=True)
class Shape:
    rows: int
    features: int
    dtype: str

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
}


@dataclass(frozen=True)
class Fit:
    seconds: float
    memory: float  # the peak, over the data as doubles
    work: float  # by the documented complexity


def write_tables(whole: Shape, quarter: Shape, folder: Path) -> None:
    """Overlapping classes in a few hidden factors, which all features mix, and uniform noise."""
    random = np.random.default_rng(0)
    y = np.arange(whole.rows) % CLASSES
    hidden = 4 * random.normal(size=(CLASSES, FACTORS))[y]
    hidden += random.normal(size=hidden.shape)
    mixing = random.standard_normal((FACTORS, whole.features), np.float32)
    x = (1.5 * hidden).astype(np.float32) @ mixing
    x += 96 + 64 * random.random(x.shape, np.float32)
    x.clip(0, 255, out=x)
    for name, shape in ("whole", whole), ("quarter", quarter):
        np.save(folder / f"{name}.npy", x[: shape.rows, : shape.features].astype(shape.dtype))
        np.save(folder / f"{name}-labels.npy", y[: shape.rows])


def fit_here(pipeline: str, name: str, shape: Shape, folder: Path) -> Fit:
    data = Data(np.load(folder / f"{name}.npy"), np.load(folder / f"{name}-labels.npy"))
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


def fit(pipeline: str, name: str, shape: Shape, folder: Path) -> Fit:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(fit_here, pipeline, name, shape, folder).result()


def compare(whole: Fit, quarter: Fit) -> list[str]:
    growth, documented = whole.seconds / quarter.seconds, whole.work / quarter.work
    misses = ["memory"] * (whole.memory >= MOST_MEMORY) + ["growth"] * (growth > SLACK * documented)
    figures = [f"{whole.seconds:.2f}", f"{whole.memory:.2f}", f"{growth:.1f}", f"{documented:.1f}"]
    return [*figures, f"MISSED {' and '.join(misses)}" if misses else "ok"]


def measure(whole: Shape, pipelines: list[str]) -> Iterator[list[str]]:
    quarter = whole.scaled(1 / 4)
    with tempfile.TemporaryDirectory(dir=BUILD) as name:  # not in /tmp, which may be memory
        folder = Path(name)
        write_tables(whole, quarter, folder)
        for pipeline in pipelines:
            try:
                small = fit(pipeline, "quarter", quarter, folder)
                cells = compare(fit(pipeline, "whole", whole, folder), small)
            except Failed as failure:
                cells = ["", "", "", "", f"FAILED: {failure}"]
            yield [f"{whole.rows:,} × {whole.features:,}", f"`{pipeline}`", *cells]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run --large", description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help="run the rows whose names, such as 'wide lda', contain one of these globs",
    )
    parser.add_argument("--scale", type=float, default=1, help="share of each longer side")
    arguments = parser.parse_args()
    globs = [f"*{pattern.lower()}*" for pattern in arguments.patterns or [""]]
    chosen = {
        name: [p for p in METHODS if any(fnmatchcase(f"{name} {p}", glob) for glob in globs)]
        for name in SHAPES
    }
    if not any(chosen.values()):
        parser.error(f"no row matches; the shapes are {', '.join(SHAPES)}")

    print("| Shape | Size | Method | Seconds | Peak ÷ data | Growth | Documented | |")
    print("|---|---|---|--:|--:|--:|--:|---|")
    status = 0
    for name, pipelines in chosen.items():
        for cells in measure(SHAPES[name].scaled(arguments.scale), pipelines) if pipelines else ():
            print(f"| {' | '.join([name, *cells])} |", flush=True)
            status |= cells[-1] != "ok"
    return status


if __name__ == "__main__":
    sys.exit(main())
