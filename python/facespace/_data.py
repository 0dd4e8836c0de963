"""Data sets from files and data frames."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _native
from ._arrays import Array, matrix_of, with_levels
from ._columns import columns_of, is_frame, row_names
from ._options import ColumnName, ColumnNames, Detection, Path, Shape, load_options
from ._photos import for_library

if TYPE_CHECKING:
    from ._model import Model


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


def load(
    path: Path | Any,
    *,
    like: Dataset | Model | None = None,
    size: Shape | None = None,
    shape: Shape | None = None,
    exclude: str | Iterable[str] = (),
    label: ColumnName | None = None,
    labels: Path | None = None,
    label_pattern: str | None = None,
    group: ColumnName | None = None,
    group_pattern: str | None = None,
    weight: ColumnName | None = None,
    ignore: ColumnNames = (),
    keep: ColumnNames = (),
    id: ColumnNames = (),
    samples: Literal["rows", "columns"] | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    worksheet: str | int | None = None,
    exact_labels: bool = False,
    labelled_only: bool = False,
    missing: bool = True,
    detect: Detection | None = None,
    embedder: Path | None = None,
    threads: int = 0,
) -> Dataset:
    """Read labelled data: a folder with a subfolder of images per class, a table or a frame.

    A column is given by its name, or by its number from 1. A frame's columns get their roles as a
    file's do: truth values are a category, dates are set aside, and durations count days.

    Args:
        like: Take the columns and their roles from this Dataset, to read its test set; or from
            this Model, to read input that needs no labels.
        size: Resize images to this (height, width).
        shape: A table's rows are images of this (height, width).
        exclude: Globs of files and folders to leave out.
        label: The label column of a table.
        labels: A file that holds a table's labels.
        label_pattern: A regular expression on image paths, whose first capture is the label.
        group: A table's column of groups, each of which stays on one side of a split.
        group_pattern: Likewise a regular expression on image paths and row names.
        weight: A table's column of the rows' weights.
        ignore: Columns to leave out.
        keep: Columns that are features, whatever they look like.
        id: Columns that name the rows.
        samples: Where delimited text has its samples; by default this is found out.
        header: Whether the first line names the columns; likewise.
        encoding: Of a table's text, such as "windows-1252".
        worksheet: The sheet of a workbook, by its name or its number from 1.
        exact_labels: Take labels, groups and levels exactly as they are written.
        labelled_only: Leave out the samples that have no label.
        missing: Accept missing values, as NaN. False refuses the first, and says where it is.
        detect: Whether photos are searched for faces; by default never.
        embedder: The network for faces: a name, the path of a description, or "none".
        threads: 0 means every core.
    """
    options = load_options(
        size=size,
        shape=shape,
        exclude=exclude,
        label=label,
        labels=labels,
        label_pattern=label_pattern,
        group=group,
        group_pattern=group_pattern,
        samples=samples,
        missing=missing,
        detect=detect,
        embedder=embedder,
        weight=weight,
        ignore=ignore,
        keep=keep,
        id=id,
        header=header,
        encoding=encoding,
        worksheet=worksheet,
        exact_labels=exact_labels,
        labelled_only=labelled_only,
        training=like._handle if isinstance(like, Dataset) else None,
    )
    model = None if like is None or isinstance(like, Dataset) else like._handle
    if is_frame(path):
        frame: Any = path
        columns = columns_of(frame, as_file=True)
        return Dataset(
            _native.data_from_columns(
                threads, model, len(frame), columns, row_names(frame), False, options
            )
        )
    if model is not None:
        return Dataset(_native.data_load_probes(threads, model, for_library([path]), options))
    return Dataset(_native.data_load(threads, os.fsencode(path), options))
