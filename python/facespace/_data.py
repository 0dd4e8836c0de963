"""Data sets from files."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _native
from ._arrays import Array, Shape, matrix_of

Path: TypeAlias = str | os.PathLike[str]
Detection: TypeAlias = Literal["auto", "always", "never"]

_DETECTIONS = (None, "auto", "always", "never")


class Dataset:
    """What `load` read. Its arrays are read-only views of the library's memory.

    Pass it whole as X, and its labels, names and groups go with it.
    """

    y: Array | None
    """The name of each sample's class."""
    groups: Array | None
    class_names: list[str] | None
    feature_names: list[str] | None
    row_names: list[str] | None
    summary: str
    """What was read and what was skipped."""

    def __init__(self, handle: _native.Data) -> None:
        table = _native.data_table(handle)
        labels, groups = table["labels"], table["groups"]
        self._handle = handle
        self._values = table["values"]
        self._shape = (table["rows"], *table["shape"]) if table["shape"][0] else self._values[-1]
        self.class_names = table["class_names"]
        self.feature_names = table["feature_names"]
        self.row_names = table["row_names"]
        self.summary = table["summary"]
        self.y = np.array(self.class_names)[np.frombuffer(labels, np.int32)] if labels else None
        self.groups = np.frombuffer(groups, np.int32) if groups else None

    @functools.cached_property
    def X(self) -> Any:
        """Samples × features, or images × height × width. Sparse values are SciPy's csr_array."""
        values = matrix_of(self._values)
        return values.reshape(self._shape) if isinstance(values, np.ndarray) else values

    def __len__(self) -> int:
        return self._shape[0]

    def __repr__(self) -> str:
        size = " × ".join(map(str, self._shape))
        return f"<facespace.Dataset of {size} values in {len(self.class_names or ())} classes>"


def detection_code(detect: Detection | None) -> int:
    if detect not in _DETECTIONS:
        raise ValueError(f"detect must be 'auto', 'always' or 'never', not {detect!r}")
    return _DETECTIONS.index(detect)


def load_options(
    *,
    size: Shape | None = None,
    shape: Shape | None = None,
    exclude: str | Iterable[str] = (),
    label: str | None = None,
    group: str | None = None,
    group_pattern: str | None = None,
    label_pattern: str | None = None,
    detect: Detection | None = None,
    labels: Path | None = None,
    samples: str | None = None,
    missing: bool = False,
    embedder: Path | None = None,
) -> tuple[object, ...]:
    if any(side < 1 for side in (*(size or ()), *(shape or ()))):
        raise ValueError("a height and a width must be at least 1")
    return (
        size or (0, 0),
        shape or (0, 0),
        (exclude,) if isinstance(exclude, str) else tuple(exclude),
        label,
        group,
        group_pattern,
        label_pattern,
        detection_code(detect),
        labels and os.fspath(labels),
        samples,
        missing,
        embedder and os.fspath(embedder),
    )


def load(
    path: Path,
    *,
    size: Shape | None = None,
    shape: Shape | None = None,
    exclude: str | Iterable[str] = (),
    label: str | None = None,
    labels: Path | None = None,
    label_pattern: str | None = None,
    group: str | None = None,
    group_pattern: str | None = None,
    samples: Literal["rows", "columns"] | None = None,
    missing: bool = False,
    detect: Detection | None = None,
    embedder: Path | None = None,
    threads: int = 0,
) -> Dataset:
    """Read labelled data: a folder with a subfolder of images per class, or a table.

    Args:
        size: Resize images to this (height, width).
        shape: A table's rows are images of this (height, width).
        exclude: Globs of files and folders to leave out.
        label: The label column of a table.
        labels: A file that holds a table's labels.
        label_pattern: A regular expression on image paths, whose first capture is the label.
        group: A table's column of groups, each of which stays on one side of a split.
        group_pattern: Likewise a regular expression on image paths and row names.
        samples: Where delimited text has its samples; by default this is found out.
        missing: Accept missing values, as NaN.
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
    )
    return Dataset(_native.data_load(threads, os.fsencode(path), options))
