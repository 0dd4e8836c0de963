"""The calls of the C API that are timed. The Python package would add its own work to the clock,
so it serves only to read the results."""

import ctypes
import functools
import math
from ctypes import byref, c_char_p, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import facespace

from .case import BUILD, Array, Arrays, Failed

PREDICTION = np.dtype(
    {"names": ["label", "nearest", "confidence"], "formats": ["i4", "i4", "f8"], "itemsize": 32}
)
# The member of a table that holds each type of values.
MEMBERS = {"float64": "reals", "float32": "floats", "uint8": "bytes"}


class Table(ctypes.Structure):
    _fields_ = (
        ("rows", c_size_t),
        ("features", c_size_t),
        ("reals", c_void_p),
        ("bytes", c_void_p),
        ("labels", c_void_p),
        ("classes", c_size_t),
        ("class_names", c_void_p),
        ("feature_names", c_void_p),
        ("row_names", c_void_p),
        ("width", c_size_t),
        ("height", c_size_t),
        ("weights", c_void_p),
        ("groups", c_void_p),
        ("missing", ctypes.c_bool),
        ("floats", c_void_p),
        ("row_starts", c_void_p),
        ("columns", c_void_p),
        ("categories", c_void_p),
        ("reserved", ctypes.c_uint64 * 14),
    )


class LoadOptions(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t * 2),
        ("shape", c_size_t * 2),
        ("exclude", ctypes.POINTER(c_char_p)),
        ("exclude_count", c_size_t),
        ("label", c_char_p),
        ("group", c_char_p),
        ("group_pattern", c_char_p),
        ("label_pattern", c_char_p),
        ("detect", ctypes.c_int),
        ("labels", c_char_p),
        ("samples", c_char_p),
        ("missing", ctypes.c_bool),
        ("embedder", c_char_p),
        ("ignore", c_void_p),
        ("keep", c_void_p),
        ("ids", c_void_p),
        ("ignore_count", c_size_t),
        ("keep_count", c_size_t),
        ("id_count", c_size_t),
        ("weight", c_char_p),
        ("header", c_char_p),
        ("encoding", c_char_p),
        ("worksheet", c_char_p),
        ("exact_labels", ctypes.c_bool),
        ("labelled_only", ctypes.c_bool),
        ("reused", ctypes.c_bool),
        ("training", c_void_p),
        ("reserved", ctypes.c_uint64 * 21),
    )


class Photo(ctypes.Structure):
    _fields_ = (("path", c_char_p), ("unused", ctypes.c_uint64 * 15))


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(BUILD / "libfacespace.so"))
    loaded.fsp_context_new.restype = c_void_p
    loaded.fsp_data_table.restype = Table
    for name in ("context_message", "version", "blas_description", "simd_level"):
        getattr(loaded, f"fsp_{name}").restype = c_char_p
    return loaded


@functools.cache
def context() -> c_void_p:
    return c_void_p(library().fsp_context_new())


def call(function: str, *arguments: Any) -> None:
    if getattr(library(), function)(context(), *arguments):
        raise Failed(library().fsp_context_message(context()).decode())


def use_one_thread() -> None:
    library().fsp_context_set_threads(context(), 1)


class Data(c_void_p):
    """Rows, dense or compressed, or a stack of images."""

    def __init__(self, x: Array, y: Array | None = None, missing: bool = False) -> None:
        self.rows = x.shape[0]
        table = Table(rows=self.rows, features=math.prod(x.shape[1:]))
        kind = x.dtype.name if x.dtype.name in MEMBERS else "float64"
        self.values = np.ascontiguousarray(x.data if sparse.issparse(x) else x, kind)
        setattr(table, MEMBERS[kind], self.values.ctypes.data)
        if isinstance(x, sparse.csr_array | sparse.csr_matrix):
            self.starts, self.columns = x.indptr.astype(np.int64), np.asarray(x.indices, np.int32)
            table.row_starts, table.columns = self.starts.ctypes.data, self.columns.ctypes.data
        if x.ndim == 3:
            table.height, table.width = x.shape[1:]
        if y is not None:
            self.y = np.ascontiguousarray(y, np.int32)
            table.labels, table.classes = self.y.ctypes.data, int(y.max()) + 1
        table.missing = missing
        call("fsp_data_new", byref(table), byref(self))

    def __del__(self) -> None:
        library().fsp_data_free(self)


class Made(c_void_p):
    """Data that the library made."""

    def __del__(self) -> None:
        library().fsp_data_free(self)

    def arrays(self) -> Arrays:
        """Views, which last as long as the data."""

        def view(address: int, kind: str, count: int) -> Array:
            pointer = ctypes.POINTER(np.ctypeslib.as_ctypes_type(kind))
            return np.ctypeslib.as_array(ctypes.cast(address, pointer), (count,))

        table = library().fsp_data_table(self)
        shape = table.rows, table.features
        starts = view(table.row_starts, "int64", table.rows + 1) if table.row_starts else None
        stored = math.prod(shape) if starts is None else int(starts[-1])
        kind = next(kind for kind, member in MEMBERS.items() if getattr(table, member))
        values = view(getattr(table, MEMBERS[kind]), kind, stored)
        if starts is None:
            arrays = {"x": values.reshape(shape)}
        else:
            columns = view(table.columns, "int32", stored)
            arrays = {"x": sparse.csr_array((values, columns, starts), shape)}
        if table.labels:
            arrays["labels"] = view(table.labels, "int32", table.rows)
        return arrays


class Loaded(Made):
    """A labelled table or folder of images."""

    def __init__(self, path: str, size: tuple[int, int], exclude: list[str]) -> None:
        globs = (c_char_p * len(exclude))(*(glob.encode() for glob in exclude))
        options = LoadOptions(size=size, exclude=globs, exclude_count=len(exclude))
        call("fsp_data_load", path.encode(), byref(options), byref(self))


@dataclass(frozen=True)
class Fitted:
    """A model to read results from, whichever interface made it."""

    model: facespace.Model

    @classmethod
    def load(cls, path: Path) -> "Fitted":
        return cls(facespace.Model.load(path))

    def array(self, stage: str, name: str) -> Array:
        """A fitted array or a diagnostic of the first stage so named."""
        stages = [each["name"] for each in self.model.describe()["stages"]]
        return self.model.arrays(stages.index(stage))[name]

    def labels(self, probes: Array) -> Array:
        return self.model.predict_codes(probes)


class Model(c_void_p):
    def __init__(self, spec: c_void_p, data: Data) -> None:
        call("fsp_fit", spec, data, None, byref(self))

    def __del__(self) -> None:
        library().fsp_model_free(self)

    def fitted(self) -> Fitted:
        call("fsp_model_save", self, b"model.fsp")
        return Fitted.load(Path("model.fsp"))

    def predict(self, probes: Data) -> Array:
        predictions = np.empty(probes.rows, PREDICTION)
        call("fsp_model_predict", self, probes, c_void_p(predictions.ctypes.data), None)
        return predictions

    def classify(self, probes: Data) -> Array:
        labels = np.empty(probes.rows, np.int32)
        call("fsp_model_classify", self, probes, c_void_p(labels.ctypes.data))
        return labels


class Transformed(Made):
    def __init__(self, model: Model, data: Data) -> None:
        self.borrowed = model, data
        call("fsp_model_transform", model, data, byref(self))


def parse(pipeline: str) -> c_void_p:
    spec = c_void_p()
    call("fsp_spec_parse", pipeline.encode(), byref(spec))
    return spec
