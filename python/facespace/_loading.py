"""Reads files and data frames."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, Literal

from . import _native
from ._columns import columns_of, is_frame, row_names
from ._data import Dataset
from ._model import Model
from ._options import ColumnName, ColumnNames, Detection, Path, Shape, load_options
from ._photos import for_library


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
