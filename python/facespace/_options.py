"""The library's options for loading."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal, TypeAlias

from . import _native

Path: TypeAlias = str | os.PathLike[str]
Shape: TypeAlias = tuple[int, int]
Detection: TypeAlias = Literal["auto", "always", "never"]
ColumnName: TypeAlias = str | int
ColumnNames: TypeAlias = ColumnName | Iterable[ColumnName]

_DETECTIONS = (None, "auto", "always", "never")
_HEADERS = {None: None, True: "yes", False: "no"}


def _text(name: ColumnName | None) -> str | None:
    return None if name is None else str(name)


def _texts(names: ColumnNames) -> tuple[str, ...]:
    return (str(names),) if isinstance(names, str | int) else tuple(map(str, names))


def detection_code(detect: Detection | None) -> int:
    if detect not in _DETECTIONS:
        raise ValueError(f"detect must be 'auto', 'always' or 'never', not {detect!r}")
    return _DETECTIONS.index(detect)


def load_options(
    *,
    size: Shape | None = None,
    shape: Shape | None = None,
    exclude: str | Iterable[str] = (),
    label: ColumnName | None = None,
    group: ColumnName | None = None,
    group_pattern: str | None = None,
    label_pattern: str | None = None,
    detect: Detection | None = None,
    labels: Path | None = None,
    samples: str | None = None,
    missing: bool = False,
    embedder: Path | None = None,
    ignore: ColumnNames = (),
    keep: ColumnNames = (),
    id: ColumnNames = (),
    weight: ColumnName | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    worksheet: str | int | None = None,
    exact_labels: bool = False,
    labelled_only: bool = False,
    training: _native.Data | None = None,
) -> tuple[object, ...]:
    if any(side < 1 for side in (*(size or ()), *(shape or ()))):
        raise ValueError("a height and a width must be at least 1")
    if header not in _HEADERS:
        raise ValueError(f"header must be True, False or None, not {header!r}")
    return (
        size or (0, 0),
        shape or (0, 0),
        (exclude,) if isinstance(exclude, str) else tuple(exclude),
        _text(label),
        _text(group),
        group_pattern,
        label_pattern,
        detection_code(detect),
        labels and os.fspath(labels),
        samples,
        missing,
        embedder and os.fspath(embedder),
        _texts(ignore),
        _texts(keep),
        _texts(id),
        _text(weight),
        _HEADERS[header],
        encoding,
        _text(worksheet),
        exact_labels,
        labelled_only,
        training,
    )
