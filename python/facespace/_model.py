"""Fitted pipelines."""

from __future__ import annotations

import functools
import itertools
import json
import os
import sys
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Array, NamedValues, matrix_of, new_data
from ._columns import is_frame, like
from ._data import Dataset, category_keys
from ._notebook import Selection, model_html
from ._options import Path

PREDICTION = np.dtype(
    {
        "names": ["label", "nearest", "confidence", "score"],
        "formats": ["i4", "i4", "f8", "f8"],
        "itemsize": 32,
    }
)

parse = functools.lru_cache(maxsize=256)(_native.parse)


def checked_share(false_accept: float) -> float:
    if not 0 < false_accept <= 1:
        raise ValueError(f"false_accept must be above 0 and at most 1, not {false_accept}")
    return false_accept


class Model:
    """A fitted pipeline, from `fit` or `Model.load`. Threads may share it.

    Given a frame of pandas or polars, its methods match columns by name, and return that library's
    objects; those of pandas have the same index. A pickle holds the model file, and also keeps the
    labels' type.
    """

    classes: Array
    """The labels, in the order of the scores' columns. From a file, they are text."""
    threads: int
    """How many threads its methods use; 0 means every core."""
    _categories: frozenset[str | int] = frozenset()

    def __init__(
        self,
        handle: _native.Model,
        classes: Array,
        takes_missing: bool,
        threads: int,
        categories: frozenset[str | int] = frozenset(),
    ) -> None:
        self._categories = categories
        self._handle = handle
        self._takes_missing = takes_missing
        self.classes = classes
        self.threads = threads

    @classmethod
    def _adopt(cls, handle: _native.Model, threads: int) -> Self:
        facts = json.loads(_native.describe(handle))
        classes = np.array(facts["class_names"] or [], str)
        return cls(
            handle,
            classes,
            parse(facts["pipeline"])[1],
            threads,
            category_keys(facts["categories"]),
        )

    @classmethod
    def load(cls, path: Path, *, threads: int = 0) -> Self:
        """Read a model file, from `save` or from the command."""
        return cls._adopt(_native.load(os.fsencode(path)), threads)

    def save(self, path: Path) -> None:
        """Write the model file. An existing one is replaced whole or not at all."""
        _native.save(self._handle, os.fsencode(path))

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_handle": _native.to_bytes(self._handle)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_handle": _native.from_bytes(state["_handle"])}

    def __repr__(self) -> str:
        return f"<facespace.Model {self.describe()['pipeline']!r}>"

    def _repr_html_(self) -> str:
        return model_html(self.describe())

    def _input(self, X: ArrayLike | Dataset) -> _native.Data:
        if isinstance(X, NamedValues):
            return new_data(X.values, self.threads, self._takes_missing, feature_names=X.names)
        if isinstance(X, Dataset):
            return X._handle
        return new_data(
            X, self.threads, self._takes_missing, categories=self._categories, model=self._handle
        )

    def _judge(
        self, data: _native.Data, false_accept: float | None, claim: str | None = None
    ) -> Array:
        share = 0 if false_accept is None else checked_share(false_accept)
        found, _ = _native.predict(self.threads, self._handle, data, False, share, claim)
        return np.frombuffer(found, PREDICTION)

    def predict_codes(
        self, X: ArrayLike | Dataset, *, false_accept: float | None = None
    ) -> NDArray[np.int32]:
        """Each row's place in `classes`, or -1 where a face model sees a stranger."""
        data = self._input(X)
        if false_accept is None:
            return np.frombuffer(_native.classify(self.threads, self._handle, data), np.int32)
        return self._judge(data, false_accept)["label"]

    def predict(self, X: ArrayLike | Dataset, *, false_accept: float | None = None) -> Any:
        """Each row's label, or None where a face model sees a stranger.

        The default pipeline, `blend` and `calibrate` may name a rare class although another has
        the largest score.

        Args:
            false_accept: For a face model, the share of strangers that may be named in this call.
        """
        codes = self.predict_codes(X, false_accept=false_accept)
        labels = self.classes.take(codes)
        if codes[codes.argmin()] < 0:
            labels = labels.astype(object)
            labels[codes < 0] = None
        return like(X, labels) if is_frame(X) else labels

    def scores(self, X: ArrayLike | Dataset) -> Any:
        """Rows × classes scores, which sum to 1 in each row."""
        _, found = _native.predict(self.threads, self._handle, self._input(X), True)
        scores = np.frombuffer(found).reshape(-1, len(self.classes))
        return like(X, scores, self.classes) if is_frame(X) else scores

    def margins(self, X: ArrayLike | Dataset) -> Any:
        """Rows × classes values that grow with the evidence for a class.

        They are the margins of `logistic`, `svm` and the boosted trees. For other classifiers they
        are the logarithms of the scores.
        """
        found = _native.margins(self.threads, self._handle, self._input(X))
        margins = np.frombuffer(found).reshape(-1, len(self.classes))
        return like(X, margins, self.classes) if is_frame(X) else margins

    def match_scores(self, X: ArrayLike | Dataset) -> Any:
        """For a face model, each row's raw score, which must pass the threshold to be named."""
        self._gallery()  # refuses other models
        found = self._judge(self._input(X), None)
        scores = np.where(found["nearest"] < 0, np.nan, found["score"])
        return like(X, scores) if is_frame(X) else scores

    def _gallery(self) -> dict[str, Any]:
        """A face model's description, without the names."""
        return dict(json.loads(_native.faces_describe(self._handle)))

    def transform(self, X: ArrayLike | Dataset) -> Any:
        """Rows × features, after every stage but the classifier.

        The result is dense float64. Where every stage keeps it so, float32 stays float32 and sparse
        input gives CSR: selectors and `unit` keep the zeros, and `standardize` and projections fill
        them in.
        """
        named = is_frame(X)
        found, names = _native.transform(self.threads, self._handle, self._input(X), named)
        values = matrix_of(found)
        if not isinstance(values, np.ndarray):
            sparse = sys.modules["scipy.sparse"]
            return sparse.csr_matrix(values) if sparse.isspmatrix(X) else values
        return like(X, values, names) if named else values

    def _output_names(self) -> Array:
        """Of the columns of `transform`, as it gives them for a made-up row."""
        facts = self.describe()
        row: list[Any] = [0] * facts["features"]
        for category in facts["categories"]:
            row[category["index"]] = category["levels"][0]
        _, names = _native.transform(self.threads, self._handle, self._input([row]), True)
        return np.array(names, object)

    def describe(self) -> dict[str, Any]:
        """The pipeline, its stages and its candidates, as `inspect --json` has them."""
        return dict(json.loads(_native.describe(self._handle)))

    def selection(self) -> Selection:
        """The inputs that were kept, best first: {features: [{index, name, score}], notes}."""
        return Selection(json.loads(_native.selection(self._handle)))

    def importances(self) -> Array:
        """Each input feature's share of what the classifier goes by.

        Trees measure that, and blends, and `logistic` with a lasso or after `standardize` or
        `tfidf`. Other models raise ValueError.
        """
        return np.frombuffer(_native.importances(self._handle))

    def coefficients(self) -> tuple[Array, Array]:
        """A linear classifier's weights, in the input's units and columns, and its intercepts.

        There is a row for each class or, with `svm`, for each pair of classes. Two classes have one
        row, which is positive for the second. Raises ValueError unless every stage is linear and
        every feature is a number.
        """
        table = matrix_of(_native.data_table(_native.coefficients(self._handle))["values"])
        return table[:, :-1].copy(), table[:, -1].copy()

    def arrays(self, stage: int) -> dict[str, Array]:
        """Read-only views of what a stage has learnt. A diagnostic has no dimensions."""
        place = stage if stage >= 0 else range(len(self.describe()["stages"]))[stage]
        arrays = {}
        for index in itertools.count():
            if (found := _native.array(self._handle, place, index)) is None:
                break
            name, values, kind, dimensions, shape = found
            arrays[name] = np.frombuffer(values, kind).reshape(shape[:dimensions])
        if not arrays and place > 0 and place >= len(self.describe()["stages"]):
            raise IndexError(f"the model has no stage {stage}; they count from 0")
        return arrays
