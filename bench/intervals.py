"""How often the 95% intervals of `evaluate` hold the truth, and how wide they are.

The truth for a simulated data set is the mean score, on new data, of the models that its trials
trained. `width` is the mean width over the narrowest fixed one that would have held the truth for
95% of the data sets. `overall` is the coverage of another truth: the mean over all the data sets.
Exits with 1 if accuracy's interval covers under 92%, or is over 1.6 times too wide, on any line.
"""

import argparse
import itertools
import sys
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

import facespace

Array = NDArray[Any]

PIPELINES = ["logistic", "knn(k=1)"]  # a stable classifier and an unstable one
METRICS = ["accuracy", "balanced_accuracy", "auc", "log_loss"]
GROUPINGS = ["none", "one class", "mixed"]
REPEATS = [1, 10]
GROUP_SIZE, NEW_ROWS = 4, 600
LEAST_COVERAGE, MOST_WIDTH = 0.92, 1.6


def simulate(
    random: np.random.Generator, given: argparse.Namespace, signal: float, grouping: str
) -> tuple[Array, Array, Array | None]:
    """Two normal classes, `signal` deviations apart. A group's rows share half their variance."""
    size = 1 if grouping == "none" else GROUP_SIZE
    groups = np.arange(given.rows) // size
    y = random.integers(2, size=given.rows)
    if grouping == "one class":
        y = y[groups]
    shared, own = random.normal(size=(2, given.rows, given.features))
    X = (shared[groups] + own) / np.sqrt(2)
    X[:, 0] += signal * (y - 0.5)
    return X, y, None if size == 1 else groups


def true_scores(model: facespace.Model, new: Array, chance: Array) -> list[float]:
    """By METRICS. Each new row counts as class 1 with its known chance, which spares much noise."""
    scores = np.clip(model.scores(new), np.finfo(float).eps, 1)
    accuracy = np.where(scores[:, 1] > scores[:, 0], chance, 1 - chance).mean()
    ranks = np.unique(scores[:, 1], return_inverse=True)[1]
    ones, zeros = np.bincount(ranks, chance), np.bincount(ranks, 1 - chance)
    auc = ones @ (zeros.cumsum() - zeros / 2) / (ones.sum() * zeros.sum())
    loss = -(chance @ np.log(scores[:, 1]) + (1 - chance) @ np.log(scores[:, 0])) / len(new)
    return [accuracy, accuracy, auc, loss]


def truths(result: dict[str, Any], X: Array, y: Array, new: Array, signal: float) -> Array:
    """Repeats × METRICS, from refitting each trial's model."""
    if not signal:  # the log loss would need the models, and is left out
        return np.tile([0.5, 0.5, 0.5, np.nan], (max(REPEATS), 1))
    tested, chance = result["predictions"], 1 / (1 + np.exp(-signal * new[:, 0]))
    folds = tested["fold"].max() + 1
    trials = tested["repeat"] * folds + tested["fold"]
    scores = []
    for trial in range(max(REPEATS) * folds):
        train = np.ones(len(y), bool)
        train[tested["row"][trials == trial]] = False
        model = facespace.fit(result["pipeline"], X[train], y[train], threads=1)
        scores.append(true_scores(model, new, chance))
    return np.asarray(np.reshape(scores, (-1, folds, len(METRICS))).mean(axis=1))


def measure(given: argparse.Namespace, signal: float, grouping: str) -> dict[Any, list[Any]]:
    """For each split, repeats, pipeline and metric: truth, mean, low and high of each data set."""
    random = np.random.default_rng([given.seed, GROUPINGS.index(grouping), signal > 0])
    per_class = given.rows // 5 // (1 if grouping == "none" else GROUP_SIZE)
    found = defaultdict(list)
    for seed in range(given.sets):
        X, y, groups = simulate(random, given, signal, grouping)
        while groups is not None and min(len(set(groups[y == c])) for c in (0, 1)) <= per_class:
            X, y, groups = simulate(random, given, signal, grouping)
        new = random.normal(size=(NEW_ROWS, given.features))
        new[:, 0] += signal * (np.arange(NEW_ROWS) % 2 - 0.5)
        for split in ["kfold:5", "holdout:0.3", f"per-class:{per_class}"]:
            options: dict[str, Any] = {"split": split, "groups": groups, "seed": seed, "threads": 1}
            runs = [
                facespace.evaluate(PIPELINES, X, y, repeats=n, predictions=True, **options)
                for n in REPEATS
            ]
            for i, pipeline in enumerate(PIPELINES):
                by_repeat = truths(runs[-1]["results"][i], X, y, new, signal)
                for repeats, run in zip(REPEATS, runs, strict=True):
                    for metric, truth in zip(
                        METRICS, by_repeat[:repeats].mean(axis=0), strict=True
                    ):
                        ours = run["results"][i][metric]
                        if ours and not np.isnan(truth):
                            line = [truth, ours["mean"], ours["low"], ours["high"]]
                            found[split, repeats, pipeline, metric].append(line)
    return found


def judge(lines: list[Any]) -> tuple[float, float, float]:
    """Coverage, width and overall coverage."""
    truth, mean, low, high = np.transpose(lines)
    needed = 2 * np.quantile(abs(mean - truth), 0.95)
    covers = [np.mean((low <= value) & (value <= high)) for value in (truth, truth.mean())]
    return covers[0], np.mean(high - low) / needed, covers[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=500)
    parser.add_argument("--rows", type=int, default=160)
    parser.add_argument("--features", type=int, default=5)
    parser.add_argument("--signal", type=float, default=1.8, help="in standard deviations")
    parser.add_argument("--seed", type=int, default=2)
    given = parser.parse_args()

    print("signal  groups     split         repeats  pipeline  covers  width  overall")
    judged = defaultdict(list)
    for signal, grouping in itertools.product([0, given.signal], GROUPINGS):
        for (split, repeats, pipeline, metric), lines in measure(given, signal, grouping).items():
            covers, width, overall = judge(lines)
            judged[metric].append((covers, width))
            if metric == "accuracy":
                print(
                    f"{signal:6}  {grouping:9}  {split:12}  {repeats:7}  {pipeline:8}  "
                    f"{covers:6.1%}  {width:5.2f}  {overall:7.1%}",
                    flush=True,
                )
    for metric, pairs in judged.items():
        coverages, widths = np.transpose(pairs)
        print(
            f"{metric}: covers {coverages.min():.1%} to {coverages.max():.1%} "
            f"(mean {coverages.mean():.1%}), width {widths.min():.2f} to {widths.max():.2f}"
        )
    return int(any(c < LEAST_COVERAGE or w > MOST_WIDTH for c, w in judged["accuracy"]))


if __name__ == "__main__":
    sys.exit(main())
