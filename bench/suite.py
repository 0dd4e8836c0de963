"""The default for tables against three of scikit-learn's classifiers, on the same folds of the
tables in $FACESPACE_DATA/suite. Every other table, in the order of their names, settled the
default's design; the rest are reported apart."""

import argparse
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

Figures = dict[str, float]
OURS = "The default"
PEERS: dict[str, Callable[[], Any]] = {
    "Logistic regression": lambda: make_pipeline(
        StandardScaler(), LogisticRegression(max_iter=1000)
    ),
    "Random forest": lambda: RandomForestClassifier(random_state=0),
    "Boosting": lambda: HistGradientBoostingClassifier(random_state=0),
}


def default() -> Any:
    from facespace.estimators import PipelineClassifier

    return PipelineClassifier(n_jobs=1)


def measure(make: Callable[[], Any], table: Path) -> Figures:
    """Accuracy and log loss over five folds, and the processor time of their fits."""
    with np.load(table) as arrays:
        x, y = arrays["X"], np.unique(arrays["y"], return_inverse=True)[1]
    predicted, probabilities, seconds = np.empty_like(y), np.empty((len(y), y.max() + 1)), 0.0
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(x, y):
        start = time.process_time()
        model = make().fit(x[train], y[train])
        seconds += time.process_time() - start
        predicted[test], probabilities[test] = model.predict(x[test]), model.predict_proba(x[test])
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    accuracy = float(np.mean(predicted == y))
    return {"accuracy": accuracy, "log_loss": log_loss(y, probabilities), "seconds": seconds}


def measure_peer(name: str, table: Path, cache: Path | None) -> Figures:
    if cache is None:
        return measure(PEERS[name], table)
    file = cache / f"{table.stem} {name}.json"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(measure(PEERS[name], table)))
    return dict(json.loads(file.read_text()))


def summarize(title: str, results: list[dict[str, Figures]]) -> None:
    print(f"\n| {title} | Mean accuracy | Median log loss | All fits, s |\n|---|--:|--:|--:|")
    for name in (OURS, *PEERS):
        accuracy, loss, seconds = np.array([list(one[name].values()) for one in results]).T
        print(
            f"| {name} | {100 * accuracy.mean():.1f} | {np.median(loss):.3f} "
            f"| {seconds.sum():.0f} |"
        )
    best = np.mean([max(one[name]["accuracy"] for name in PEERS) for one in results])
    print(f"| The best of the three for each table | {100 * best:.1f} | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="a folder that keeps scikit-learn's figures")
    cache = parser.parse_args().cache
    results = []
    for table in sorted((Path(os.environ["FACESPACE_DATA"]) / "suite").glob("*.npz")):
        figures = {OURS: measure(default, table)}
        figures |= {name: measure_peer(name, table, cache) for name in PEERS}
        results.append(figures)
        cells = (f"{100 * f['accuracy']:5.1f} {f['log_loss']:.3f}" for f in figures.values())
        print(f"{table.stem:18}", *cells, sep="   ", flush=True)
    summarize("Tables that settled the design", results[::2])
    summarize("The other tables", results[1::2])
    summarize("All tables", results)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
