"""Data frames of pandas and polars, neither of which is imported, as the library's columns."""

from __future__ import annotations

import datetime
import re
import sys
from collections.abc import Container, Iterable
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Both libraries' types, by how their names start.
_NUMBER_TYPE = re.compile(r"u?int\d|float|double|bool|sparse", re.IGNORECASE)
_CATEGORY_TYPE = re.compile(r"categor|enum|dictionary", re.IGNORECASE)


class Column(NamedTuple):
    """An fsp_column."""

    name: str | None
    numbers: NDArray[np.float64] | None = None
    codes: NDArray[np.int32] | None = None
    levels: tuple[str, ...] | None = None
    category: bool = False


class Level(str):
    """Text that remembers, in an array of objects, that it is a category's: even "1" or "<5"."""


def _is_a(thing: object, library: str, kind: str) -> bool:
    return isinstance(thing, getattr(sys.modules.get(library), kind, ()))


def is_pandas(thing: object) -> bool:
    return _is_a(thing, "pandas", "DataFrame") or _is_a(thing, "pandas", "Series")


def is_frame(X: object) -> bool:
    return type(X) is not np.ndarray and (
        _is_a(X, "pandas", "DataFrame") or _is_a(X, "polars", "DataFrame")
    )


def is_mixed(X: Any) -> bool:
    """Whether X is a frame with more than numbers and truth values, or an array with text too."""
    if isinstance(X, np.ndarray):
        return X.dtype.kind == "O" and X.ndim == 2 and any(isinstance(x, str) for x in X.flat)
    if not is_frame(X):
        return False
    kinds = set(X.dtypes.tolist() if is_pandas(X) else X.dtypes)
    return not all(
        kind.kind in "biuf" if isinstance(kind, np.dtype) else _NUMBER_TYPE.match(str(kind))
        for kind in kinds
    )


def is_absent(value: Any) -> bool:
    """None, or unequal to itself as NaN, NaT and pandas' NA are."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def column_names(X: Any) -> tuple[str, ...] | None:
    """None for an array, and for the numbers that pandas gives to columns without names."""
    if not is_frame(X):
        return None
    if not is_pandas(X):
        return tuple(X.columns)
    unnamed = X.columns.equals(sys.modules["pandas"].RangeIndex(len(X.columns)))
    return None if unnamed else tuple(map(str, X.columns.tolist()))


def row_names(frame: Any) -> tuple[str, ...] | None:
    """The index of pandas, unless it only counts the rows."""
    if not is_pandas(frame) or _is_a(frame.index, "pandas", "RangeIndex"):
        return None
    return tuple(map(str, frame.index))


def check_one_order(**per_row: Any) -> None:
    """Rows are paired by position, which is not what an index in another order asks for."""
    indexed = [(name, one.index) for name, one in per_row.items() if is_pandas(one)]
    for name, index in indexed[1:]:
        first, order = indexed[0]
        if not index.equals(order) and index.isin(order).all() and order.isin(index).all():
            raise ValueError(
                f"{first} and {name} have one index in different orders; pass "
                f"{name}.loc[{first}.index] to pair them by it, or {name}.to_numpy() to pair them "
                "by position"
            )


def like(frame: Any, values: NDArray[Any], names: Iterable[object] | None = None) -> Any:
    """A result for each row of the frame, as a series or frame of the same library."""
    if is_pandas(frame):
        pandas = sys.modules["pandas"]
        if values.ndim == 1:
            return pandas.Series(values, index=frame.index, copy=False)
        return pandas.DataFrame(values, index=frame.index, columns=names, copy=False)
    polars = sys.modules["polars"]
    if values.ndim == 1:
        return polars.Series(values.tolist() if values.dtype.kind == "O" else values)
    schema = None if names is None else list(map(str, names))
    rows = values.tolist() if values.dtype.kind == "O" else values
    return polars.DataFrame(rows, schema, orient="row", infer_schema_length=None)


def columns_of(
    X: Any, categories: Container[str | int] = (), *, as_file: bool = False
) -> tuple[Column, ...]:
    """The columns of a frame or a matrix.

    Args:
        categories: The names and places of columns that are known to be categories.
        as_file: Truth values and dates are text, as in a file, and not numbers.
    """
    if hasattr(X, "tocsr"):
        raise ValueError("sparse values cannot hold categories; pass a frame")
    if is_frame(X):
        series = [one for _, one in X.items()] if is_pandas(X) else X.get_columns()
    elif (matrix := np.asarray(X, None if isinstance(X, np.ndarray) else object)).ndim == 2:
        series = list(matrix.T)
    else:
        raise ValueError(
            f"X must be samples × features, but its shape is {matrix.shape}; "
            "for one sample, pass [X]"
        )
    names = column_names(X)
    columns = []
    for place, one in enumerate(series):
        name = names[place] if names else None
        known = (place if name is None else name) in categories
        columns.append(
            _column(name, one, known or bool(_CATEGORY_TYPE.match(str(one.dtype))), as_file)
        )
    return tuple(columns)


def _column(name: str | None, series: Any, category: bool, as_file: bool) -> Column:
    values = np.asarray(series)
    if values.ndim == 1 and not category and values.dtype.kind in ("iufm" if as_file else "iufmbM"):
        return Column(name, _numbers(values))
    cells = (values.astype("datetime64[us]") if values.dtype.kind == "M" else values).tolist()
    try:
        present = [cell for cell in dict.fromkeys(cells) if not is_absent(cell)]
    except TypeError:
        present = None
    if present is None or values.dtype.kind == "c":
        raise ValueError(f"column {name!r} must hold one real number, date or text in each row")
    places = {cell: place for place, cell in enumerate(present)}
    codes = np.fromiter((places.get(cell, -1) for cell in cells), np.int32, len(cells))
    category = category or any(isinstance(cell, Level) for cell in present)
    numbers = None if category else _as_numbers(present, as_file)
    if numbers is not None:
        return Column(name, np.append(numbers, np.nan)[codes])
    texts = np.array([_text(cell) for cell in present], object)
    levels, merged = np.unique(texts, return_inverse=True)
    return Column(
        name, None, np.append(merged, -1).astype(np.int32)[codes], tuple(levels), category
    )


def _numbers(values: NDArray[Any]) -> NDArray[np.float64]:
    """Dates count days from 1970, and durations are in days."""
    if values.dtype.kind == "M":
        values = values - np.datetime64("1970-01-01")
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "D")
    return np.require(values, np.float64, ("C", "A"))


def _as_numbers(cells: list[Any], as_file: bool) -> NDArray[np.float64] | None:
    """None unless every cell is a number or every cell a date."""
    if as_file and any(isinstance(cell, bool | np.bool_ | datetime.date) for cell in cells):
        return None
    if all(isinstance(cell, Real | Decimal | np.bool_) for cell in cells):
        return np.array(cells, np.float64)
    if all(isinstance(cell, datetime.date) for cell in cells):
        return _numbers(np.array([_in_utc(cell) for cell in cells], "datetime64[us]"))
    return None


def _in_utc(date: datetime.date) -> datetime.date:
    if isinstance(date, datetime.datetime) and date.tzinfo:
        return date.astimezone(datetime.UTC).replace(tzinfo=None)
    return date


def _text(cell: object) -> str:
    """As a file would have it, though a gap made whole numbers floats, and dates gained a time."""
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
