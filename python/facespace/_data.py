"""A data set that the library has read."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, matrix_of, with_levels


def description(data: _native.Data) -> dict[str, Any]:
    return dict(json.loads(_native.data_describe(data)))


def category_keys(categories: Iterable[dict[str, Any]]) -> frozenset[str | int]:
    """The names and places of the categories that data or a model describes."""
    return frozenset(key for one in categories for key in (one["index"], one["name"]))


class Dataset:
    """What `load` read. Its arrays are read-only views of the library's memory.

    Pass it whole as X, and its labels, names, categories, groups and weights go with it. Its
    `X` alone carries no groups or weights.
    """

    y: Array | None
    """The name of each sample's class."""
    groups: Array | None
    """The number of each sample's group."""
    weights: Array | None
    class_names: list[str] | None
    feature_names: list[str] | None
    row_names: list[str] | None
    summary: str
    """What was read and what was skipped."""

    def __init__(self, handle: _native.Data) -> None:
        table = _native.data_table(handle)
        labels, groups, weights = table["labels"], table["groups"], table["weights"]
        self._handle = handle
        self._values = table["values"]
        self._shape = (table["rows"], *table["shape"]) if table["shape"][0] else self._values[-1]
        self.class_names = table["class_names"]
        self.feature_names = table["feature_names"]
        self.row_names = table["row_names"]
        self.summary = table["summary"]
        self.y = np.array(self.class_names)[np.frombuffer(labels, np.int32)] if labels else None
        self.groups = np.frombuffer(groups, np.int32) if groups else None
        self.weights = np.frombuffer(weights) if weights else None

    @functools.cached_property
    def X(self) -> Any:
        """Samples × features, or images × height × width. Sparse values are SciPy's csr_array.

        With categories it is an array of objects that holds their text, or None where one is
        missing, so that nothing can take a category for a number.
        """
        values = matrix_of(self._values)
        if categories := self.describe()["categories"]:
            return with_levels(values, categories)
        return values.reshape(self._shape) if isinstance(values, np.ndarray) else values

    @property
    def categories(self) -> dict[str | int, list[str]]:
        """The levels of each feature that is a category, by its name or else its place in X."""
        return {one["name"] or one["index"]: one["levels"] for one in self.describe()["categories"]}

    @property
    def notes(self) -> list[dict[str, str | None]]:
        """What was set aside or guessed, each as {column, role, reason}."""
        return list(self.describe()["notes"])

    def describe(self) -> dict[str, Any]:
        """What the command's JSON has under "data"."""
        return description(self._handle)

    def __len__(self) -> int:
        return self._shape[0]

    def __repr__(self) -> str:
        size = " × ".join(map(str, self._shape))
        return f"<facespace.Dataset of {size} values in {len(self.class_names or ())} classes>"
