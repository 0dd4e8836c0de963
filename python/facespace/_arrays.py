"""From users' arrays, frames and labels to the library's data."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, int]

_REALS, _BYTES = np.dtype(np.float64), np.dtype(np.uint8)


def is_frame(X: object) -> bool:
    """Whether X is a pandas DataFrame, without importing pandas."""
    return type(X) is not np.ndarray and isinstance(
        X, getattr(sys.modules.get("pandas"), "DataFrame", ())
    )


def numbers(X: Any) -> Array:
    """X as contiguous, aligned float64 or uint8: itself, if it is that already."""
    if type(X) is not np.ndarray:
        X = _unwrapped(X)
    if X.dtype is _BYTES or (X.dtype is _REALS and X.flags.aligned):
        return np.ascontiguousarray(X)
    if X.dtype.kind not in "biufO":
        raise ValueError(f"the values must be real numbers, but their type is {X.dtype}")
    return np.require(X, _BYTES if X.dtype == _BYTES else _REALS, ("C", "A"))


def _unwrapped(X: Any) -> Array:
    if isinstance(X, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(X), np.nan, X.data)
    if hasattr(X, "toarray"):
        raise TypeError("sparse matrices are not supported; pass X.toarray()")
    values = np.asarray(X)
    if values.dtype.kind == "O" and is_frame(X):
        return np.where(X.isna(), np.nan, values)
    return values


def _is_absent(label: Any) -> bool:
    """None, or unequal to itself as NaN, NaT and pandas' NA are."""
    same = label == label
    return label is None or not (isinstance(same, bool | np.bool_) and same)


def _column(values: ArrayLike, what: str) -> Array:
    column = np.asarray(values)
    if column.dtype.kind == "U" and isinstance(values, list | tuple):
        objects = np.array(values, dtype=object)  # NumPy would turn 1 and NaN into text
        column = column if all(isinstance(one, str) for one in objects.flat) else objects
    if column.ndim == 0 or column.size != len(column):
        raise ValueError(f"the {what} must be one per row, but their shape is {column.shape}")
    return column.reshape(-1)


def encode(values: ArrayLike, what: str) -> tuple[Array, NDArray[np.int32]]:
    """The distinct values, sorted if they have an order, and each row's place among them."""
    column = _column(values, what)
    if column.dtype.kind == "O":
        distinct, codes = _encode_objects(column)
    else:
        distinct, codes = np.unique(column, return_inverse=True)
    if distinct.dtype.kind in "fOmM" and any(map(_is_absent, distinct)):
        raise ValueError(f"some {what} are missing; leave those rows out")
    return distinct, codes.astype(np.int32)


def _encode_objects(column: Array) -> tuple[Array, Array]:
    distinct = list(dict.fromkeys(column))
    try:
        distinct = sorted(distinct)
    except TypeError:
        distinct.sort(key=repr)
    places = {value: place for place, value in enumerate(distinct)}
    return np.fromiter(distinct, object), np.fromiter(map(places.__getitem__, column), np.int32)


def classes_of(
    y: ArrayLike | None, class_names: Iterable[object] | None
) -> tuple[Array | None, NDArray[np.int32] | None]:
    """The classes, and each row's place among them."""
    if y is None:
        return None, None
    if class_names is None:
        return encode(y, "labels")
    codes = _column(y, "labels")
    classes = np.asarray(class_names if isinstance(class_names, np.ndarray) else list(class_names))
    if codes.dtype != np.int32 and (
        codes.dtype.kind not in "biu" or np.any((codes < 0) | (codes >= len(classes)))
    ):
        raise ValueError(f"with class_names, y must be integers from 0 to {len(classes) - 1}")
    return classes, np.ascontiguousarray(codes, np.int32)


def _texts(names: Iterable[object] | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    plain = isinstance(names, np.ndarray) and names.dtype.kind not in "mM"
    return tuple(map(str, names.tolist() if plain else names))  # type: ignore[attr-defined]


def _layout(values: Array, shape: Shape | None) -> tuple[Shape, Shape]:
    """The rows and features, and the height and width."""
    if values.ndim not in (2, 3):
        raise ValueError(
            "X must be samples × features or images × height × width, but its shape is "
            f"{values.shape}; for one sample, pass [X]"
        )
    if values.ndim == 3:
        shape = shape or values.shape[1:]
    return (len(values), math.prod(values.shape[1:])), shape or (0, 0)


def new_data(
    X: Any,
    threads: int,
    missing: bool,
    shape: Shape | None = None,
    feature_names: Iterable[object] | None = None,
    classes: Array | None = None,
    codes: NDArray[np.int32] | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> _native.Data:
    values = numbers(X)
    if feature_names is None and is_frame(X) and not _is_unnamed(X.columns):
        feature_names = X.columns.tolist()
    return _native.data_new(
        threads,
        values,
        values.itemsize == 1,
        *_layout(values, shape),
        missing,
        _texts(feature_names),
        codes,
        _texts(classes),
        None if weights is None else np.require(_column(weights, "weights"), _REALS, ("C", "A")),
        None if groups is None else encode(groups, "groups")[1],
    )


def _is_unnamed(columns: Any) -> bool:
    return bool(columns.equals(sys.modules["pandas"].RangeIndex(len(columns))))
