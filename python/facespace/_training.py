"""Fitting and evaluating pipelines."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Array, classes_of, new_data
from ._columns import check_one_order
from ._data import Dataset, category_keys, description
from ._messages import in_pythons_words
from ._model import Model, checked_share, parse
from ._notebook import Evaluation
from ._options import Shape

_NO_CLASSES = np.array([], str)
_TESTED_FIELDS = ("repeat", "fold", "row", "truth", "prediction")


def stages() -> dict[str, Any]:
    """Every stage: {stages: [{name, role, summary, parameters}]}."""
    return dict(json.loads(_native.stages()))


def at_least(least: int, **counts: int) -> None:
    for name, count in counts.items():
        if count < least:
            raise ValueError(f"{name} must be at least {least}, not {count}")


def search_options(
    folds: int, repeats: int, metric: str | None, one_se: bool, class_weight: str | None
) -> tuple[int, int, str | None, bool, str | None]:
    if folds < 2 or repeats < 1:
        raise ValueError("inner_folds must be at least 2, and inner_repeats at least 1")
    if class_weight not in (None, "balanced", "none"):
        raise ValueError(f"class_weight must be 'balanced' or None, not {class_weight!r}")
    return folds, repeats, metric, one_se, class_weight


def _training_data(
    X: ArrayLike | Dataset,
    y: ArrayLike | None,
    threads: int,
    missing: bool,
    shape: Shape | None = None,
    feature_names: Iterable[object] | None = None,
    class_names: Iterable[object] | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    categories: frozenset[str | int] = frozenset(),
) -> tuple[_native.Data, Array]:
    """The data and its classes."""
    if isinstance(X, Dataset):
        if any(one is not None for one in (y, shape, feature_names, class_names, weights, groups)):
            raise TypeError("a Dataset brings its own labels and names; to give others, pass its X")
        return X._handle, np.array(X.class_names or [], str)
    check_one_order(X=X, y=y, sample_weight=weights, groups=groups)
    classes, codes = classes_of(y, class_names)
    data = new_data(
        X, threads, missing, shape, feature_names, classes, codes, weights, groups, categories
    )
    return data, _NO_CLASSES if classes is None else classes


def _categories(X: ArrayLike | Dataset, data: _native.Data) -> frozenset[str | int]:
    may_have = not isinstance(X, np.ndarray) or X.dtype.kind == "O"
    return category_keys(description(data)["categories"] if may_have else ())


def _default(data: _native.Data, with_strangers: bool) -> str:
    return "gallery" if with_strangers else _native.default_pipeline(data)


def fit(
    pipeline: str | None,
    X: ArrayLike | Dataset,
    y: ArrayLike | None = None,
    *,
    class_names: Iterable[object] | None = None,
    feature_names: Iterable[object] | None = None,
    sample_weight: ArrayLike | None = None,
    class_weight: str | None = None,
    groups: ArrayLike | None = None,
    shape: Shape | None = None,
    false_accept: float | None = None,
    seed: int = 0,
    threads: int = 0,
    inner_folds: int = 5,
    inner_repeats: int = 1,
    metric: str | None = None,
    one_se: bool = False,
) -> Model:
    """Fit a pipeline such as "standardize | lda | knn(k={1,3})".

    C-contiguous float64, float32 and uint8 go in without a copy, and other arrays are converted.
    The same holds for SciPy's CSR with sorted 32-bit indices. Your `X` is never changed.

    In a frame, categorical columns and text are categories. Text that is all numerals is read as
    numbers, and a mix of numerals and words is refused. Truth values are 0 and 1, dates are days
    from 1970 in UTC, and durations are days. Rows are paired by position, so labels, groups or
    weights that have the index of `X` in another order are refused.

    Args:
        pipeline: None means the default for images, counts or other tables.
        X: Samples × features, images × height × width, a Dataset, or a frame of pandas or
            polars, whose columns are all features. NaN marks a missing value, which needs the
            default pipeline or one that starts with impute.
        y: A label of any type per row or, with class_names, its place among those.
        sample_weight: One per row. A stage that cannot use them warns.
        feature_names: By default a DataFrame's columns.
        class_weight: "balanced" multiplies the weights of each fit's training rows so that every
            class has the same sum.
        groups: One per row; a group stays on one side of every split.
        shape: The rows are images of this (height, width).
        false_accept: Makes a face model, which names at most this share of strangers. Its default
            pipeline is the gallery, for tables too.
        threads: 0 means every core.
        inner_folds: Of the cross-validation that chooses among candidates in braces.
        inner_repeats: Likewise.
        metric: What searches and wrappers go by: "accuracy", "balanced", "auc" or "log-loss". By
            default "balanced" if a class is rare, and else "accuracy".
        one_se: Take the simplest candidate within one standard error of the best.
    """
    missing = pipeline is None or parse(pipeline)[1]
    data, classes = _training_data(
        X, y, threads, missing, shape, feature_names, class_names, sample_weight, groups
    )
    spec, missing, _ = parse(
        _default(data, false_accept is not None) if pipeline is None else pipeline
    )
    search = search_options(inner_folds, inner_repeats, metric, one_se, class_weight)
    if false_accept is None:
        handle = _native.fit(threads, seed, spec, data, search)
    else:
        handle = _native.faces_fit(threads, seed, spec, data, search, checked_share(false_accept))
    return Model(handle, classes, missing, threads, _categories(X, data))


def _add_predictions(report: dict[str, Any], records: bytearray, classes: Array) -> None:
    fields = [(name, np.int64) for name in _TESTED_FIELDS]
    rows = np.frombuffer(records, [*fields, ("probabilities", np.float64, (report["classes"],))])
    if len(classes) < len(report["class_names"]):  # the test set has classes of its own
        classes = np.array(report["class_names"])
    for result, own in zip(report["results"], np.split(rows, len(report["results"])), strict=True):
        columns = {name: own[name] for name in (*_TESTED_FIELDS, "probabilities")}
        labels = {name: classes[own[name]] for name in ("truth", "prediction")}
        result["predictions"] = columns | labels


def evaluate(
    pipelines: str | Iterable[str] | Mapping[str, str] | None,
    X: ArrayLike | Dataset,
    y: ArrayLike | None = None,
    *,
    split: str | None = None,
    repeats: int = 1,
    test: Dataset | tuple[ArrayLike, ArrayLike] | None = None,
    shuffles: int = 0,
    test_candidates: bool = False,
    predictions: bool = False,
    strangers: int = 0,
    false_accept: float = 0.01,
    sample_weight: ArrayLike | None = None,
    class_weight: str | None = None,
    groups: ArrayLike | None = None,
    shape: Shape | None = None,
    seed: int = 0,
    threads: int = 0,
    inner_folds: int = 5,
    inner_repeats: int = 1,
    metric: str | None = None,
    one_se: bool = False,
) -> Evaluation:
    """Refit every pipeline on the same splits, and return what `evaluate --json` prints.

    Args:
        pipelines: A dict gives each a short name.
        split: "kfold:K", "holdout:N" or "per-class:N"; by default "kfold:5".
        test: Instead of a split, train on all of X and test on this Dataset or (X, y).
        shuffles: As a control, rerun everything this many times with shuffled labels.
        test_candidates: Also report the optimistic best candidate on the test samples.
        predictions: Give each result its `predictions`: arrays with an entry per tested row, under
            repeat, fold, row (all from 0), truth, prediction and probabilities. The columns of
            the last follow class_names.
        strangers: Hold this many people out of training, and measure face models.
        false_accept: With strangers, the share of them that may be named.

    The others are as in `fit`.
    """
    at_least(1, repeats=repeats)
    at_least(0, shuffles=shuffles, strangers=strangers)
    names = None
    if isinstance(pipelines, Mapping):
        names, pipelines = tuple(map(str, pipelines)) or None, pipelines.values()
    texts = [pipelines] if isinstance(pipelines, str) else list(pipelines or ())
    missing = all(parse(text)[1] for text in texts)
    data, classes = _training_data(
        X, y, threads, missing, shape, weights=sample_weight, groups=groups
    )
    tested = None
    if test is not None:
        rows, labels = (test, None) if isinstance(test, Dataset) else test
        tested, _ = _training_data(
            rows, labels, threads, missing, shape, categories=_categories(X, data)
        )
    if not texts:
        texts = [_default(data, strangers > 0)]
        if tested and _native.data_table(tested)["missing"] and not parse(texts[0])[1]:
            texts = [f"impute | {texts[0]}"]
    text, records = _native.evaluate(
        threads,
        seed,
        tuple(parse(text)[0] for text in texts),
        names,
        data,
        search_options(inner_folds, inner_repeats, metric, one_se, class_weight),
        tested,
        split,
        repeats,
        shuffles,
        test_candidates,
        strangers,
        checked_share(false_accept) if strangers else 0,
        predictions,
    )
    read = {"data": description(data)} | ({"test_data": description(tested)} if tested else {})
    report = Evaluation(json.loads(text) | read)
    report["warnings"] = [in_pythons_words(warning) for warning in report["warnings"]]
    if predictions:
        _add_predictions(report, records, classes)
    return report
