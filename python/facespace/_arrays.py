"""From users' arrays, frames and labels to the library's data, and its values back."""

from __future__ import annotations

import math
import sys
from collections.abc import Container, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._columns import Level, column_names, columns_of, is_absent, is_mixed, is_pandas
from ._options import Shape, load_options

Array: TypeAlias = NDArray[Any]

VALUE_TYPES = _REALS, _FLOATS, _BYTES = tuple(map(np.dtype, (np.float64, np.float32, np.uint8)))


class NamedValues(NamedTuple):
    """A frame that has become an array already. Messages can still name its columns."""

    values: Array
    names: Array


def is_sparse(X: object) -> bool:
    """Whether X is one of SciPy's sparse matrices or arrays, without importing SciPy."""
    sparse = None if type(X) is np.ndarray else sys.modules.get("scipy.sparse")
    return bool(sparse and sparse.issparse(X))


def numbers(X: Any) -> Array:
    """X as contiguous, aligned float64, float32 or uint8: itself, if it is that already."""
    if type(X) is not np.ndarray:
        X = _unwrapped(X)
    if X.dtype in VALUE_TYPES and X.flags.aligned:
        return np.ascontiguousarray(X)
    if X.dtype.kind not in "biufO":
        raise ValueError(f"the values must be real numbers, but their type is {X.dtype}")
    return np.require(X, _FLOATS if X.dtype.char == "f" else _REALS, ("C", "A"))


def _unwrapped(X: Any) -> Array:
    if isinstance(X, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(X), np.nan, X.data)
    values = np.asarray(X)
    if values.dtype.kind == "O" and is_pandas(X):
        return np.where(X.isna(), np.nan, values)
    return values


def _compressed_rows(X: Any) -> tuple[Array, str, Array, Array]:
    """The values, their format, the row starts and the columns, which rise within a row."""
    rows = X.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy() if rows is X else rows
        rows.sum_duplicates()
    values = numbers(rows.data[: rows.nnz])
    starts = np.require(rows.indptr, np.int64, ("C", "A"))
    columns = np.require(rows.indices[: rows.nnz], np.int32, ("C", "A"))
    return values, values.dtype.char, starts, columns


def matrix_of(stored: _native._Values) -> Any:
    """A view of the library's values, as an array or as SciPy's csr_array."""
    memory, kind, starts, columns, shape = stored
    values = np.frombuffer(memory, kind)
    if starts is None or columns is None:
        return values.reshape(shape)
    try:
        from scipy.sparse import csr_array
    except ImportError as error:
        raise ImportError("these values are sparse; install SciPy to read them") from error
    # SciPy wants one type for both, and would rather widen the columns.
    narrowest = np.int32 if len(values) < 2**31 else np.int64
    indptr = np.frombuffer(starts, np.int64).astype(narrowest)
    return csr_array((values, np.frombuffer(columns, np.int32), indptr), shape=shape)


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
    if distinct.dtype.kind in "fOmM" and any(map(is_absent, distinct)):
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
    return (values.shape[0], math.prod(values.shape[1:])), shape or (0, 0)


def with_levels(values: Array, categories: Iterable[dict[str, Any]]) -> Array:
    """The values as objects, with each category's text in place of its codes."""
    cells = values.astype(object)
    for category in categories:
        codes = np.nan_to_num(values[:, category["index"]].astype(float), nan=-1).astype(int)
        cells[:, category["index"]] = np.array([*map(Level, category["levels"]), None], object)[
            codes
        ]
    return cells


def _from_columns(
    X: Any,
    threads: int,
    missing: bool,
    model: _native.Model | None,
    categories: Container[str | int],
    feature_names: tuple[str, ...] | None,
) -> _native.Data:
    """Every column is a feature. `categories` are as columns_of takes them."""
    columns = columns_of(X, categories)
    if feature_names is not None:
        if len(feature_names) != len(columns):
            raise ValueError(
                f"there are {len(feature_names)} feature names, but {len(columns)} are needed"
            )
        columns = tuple(
            column._replace(name=name) for column, name in zip(columns, feature_names, strict=True)
        )
    options = load_options(missing=missing)
    return _native.data_from_columns(threads, model, len(X), columns, None, True, options)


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
    categories: Container[str | int] = (),
    model: _native.Model | None = None,
) -> _native.Data:
    """`categories` are those of the `model` that it is input to, or of the data that it tests."""
    per_row = (
        codes,
        _texts(classes),
        None if weights is None else np.require(_column(weights, "weights"), _REALS, ("C", "A")),
        None if groups is None else encode(groups, "groups")[1],
    )
    names = column_names(X) if feature_names is None else _texts(feature_names)
    if not shape and (categories or is_mixed(X)):
        data = _from_columns(X, threads, missing, model, categories, names)
        return _native.data_label(threads, data, per_row)
    sparse = is_sparse(X)
    values = X if sparse else numbers(X)
    layout = _layout(values, shape)
    stored = _compressed_rows(X) if sparse else (values, values.dtype.char, None, None)
    return _native.data_new(threads, stored, *layout, missing, names, per_row)
