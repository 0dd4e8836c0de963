"""The C extension. Shapes are (height, width), and (0, 0) where there is none."""

from typing import NewType, TypeAlias, TypedDict

from numpy import float32, float64, int32, int64, uint8
from numpy.typing import NDArray

Spec = NewType("Spec", object)
Data = NewType("Data", object)
Frames = NewType("Frames", object)
Model = NewType("Model", object)
_Memory: TypeAlias = memoryview  # in truth any buffer; it keeps its owner alive
_Pair: TypeAlias = tuple[int, int]
_Search: TypeAlias = tuple[int, int, str | None, bool, str | None]
_Names: TypeAlias = tuple[str, ...] | None
_LoadOptions: TypeAlias = tuple[object, ...]  # the members of fsp_load_options, in order
# The labels, the names of their classes, the weights and the groups.
_PerRow: TypeAlias = tuple[
    NDArray[int32] | None, _Names, NDArray[float64] | None, NDArray[int32] | None
]
# The members of an fsp_column.
_Column: TypeAlias = tuple[str | None, NDArray[float64] | None, NDArray[int32] | None, _Names, bool]
# The path or name, label, bytes, format and shape of an fsp_photo.
_Photo: TypeAlias = tuple[bytes, str | None, bytes | NDArray[uint8] | None, int, _Pair]
# The values, their format, the row starts and columns of sparse ones, and (rows, features).
_Values: TypeAlias = tuple[_Memory, str, _Memory | None, _Memory | None, _Pair]

class _Table(TypedDict):
    values: _Values
    rows: int
    shape: _Pair
    labels: _Memory | None
    groups: _Memory | None
    weights: _Memory | None
    class_names: list[str] | None
    feature_names: list[str] | None
    row_names: list[str] | None
    missing: bool
    summary: str

class FacespaceWarning(UserWarning): ...

version: str

def data_new(
    threads: int,
    values_format_starts_columns: tuple[
        NDArray[float64 | float32 | uint8], str, NDArray[int64] | None, NDArray[int32] | None
    ],
    rows_and_features: _Pair,
    shape: _Pair,
    missing: bool,
    feature_names: _Names,
    per_row: _PerRow,
    /,
) -> Data: ...
def data_label(threads: int, data: Data, per_row: _PerRow, /) -> Data:
    """The same values, with these labels, weights and groups."""

def data_from_columns(
    threads: int,
    model: Model | None,
    rows: int,
    columns: tuple[_Column, ...],
    row_names: _Names,
    all_features: bool,
    options: _LoadOptions,
    /,
) -> Data: ...
def data_describe(data: Data, /) -> str: ...
def data_load(threads: int, path: bytes, options: _LoadOptions, /) -> Data: ...
def data_load_photos(
    threads: int, photos: tuple[_Photo, ...], options: _LoadOptions, /
) -> Data: ...
def data_load_faces(threads: int, photos: tuple[_Photo, ...], options: _LoadOptions, /) -> Data: ...
def data_load_vectors(threads: int, path: bytes, /) -> Data: ...
def data_load_probes(
    threads: int, model: Model | None, photos: tuple[_Photo, ...], options: _LoadOptions, /
) -> Data:
    """Without a model, detects faces."""

def embed(
    threads: int, photos: tuple[_Photo, ...], options: _LoadOptions, one_face: bool, /
) -> Data: ...
def compare(
    threads: int, pairs: bytes | tuple[_Photo, ...], options: _LoadOptions, false_accept: float, /
) -> str:
    """Takes the path of a list, or two photos for each pair."""

def photo_annotate(
    photo: tuple[_Photo, ...], captions: tuple[str, ...], boxes: object, path: bytes, /
) -> None:
    """One photo, and four int32 for each caption."""

def data_table(data: Data, /) -> _Table: ...
def data_face(data: Data, row: int, /) -> tuple[tuple[int, int, int, int], str | None]:
    """The box and the problem."""

def cluster(
    threads: int, faces: Data, threshold: float, crops: bytes | None, report: bytes | None, /
) -> bytearray:
    """An int32 per row."""

def frames_new(threads: int, model: Model, detect: int, /) -> Frames: ...
def frames_feed(frames: Frames, chunk: bytes, /) -> None: ...
def frames_next(threads: int, frames: Frames, /) -> Data | None: ...
def default_pipeline(data: Data, /) -> str: ...
def networks() -> str: ...
def get_networks() -> None: ...
def stages() -> str: ...
def parse(text: str, /) -> tuple[Spec, bool, _Pair]:
    """With whether it takes missing values, and the size for its faces: zeros for the default."""

def fit(threads: int, seed: int, spec: Spec, data: Data, search: _Search, /) -> Model: ...
def faces_fit(
    threads: int, seed: int, spec: Spec | None, data: Data, search: _Search, false_accept: float, /
) -> Model: ...
def faces_change(threads: int, seed: int, model: Model, name: str, photos: Data | None, /) -> Model:
    """Enrolls or, without photos, forgets."""

def evaluate(
    threads: int,
    seed: int,
    specs: tuple[Spec, ...],
    names: tuple[str, ...] | None,
    data: Data,
    search: _Search,
    test: Data | None,
    split: str | None,
    repeats: int,
    shuffles: int,
    test_candidates: bool,
    strangers: int,
    false_accept: float,
    with_rows: bool,
    /,
) -> tuple[str, bytearray]: ...
def classify(threads: int, model: Model, data: Data, /) -> bytearray: ...
def predict(
    threads: int,
    model: Model,
    data: Data,
    scored: bool,
    false_accept: float = 0,
    claim: str | None = None,
    /,
) -> tuple[bytearray, bytearray]:
    """An fsp_prediction per row, and the scores. With a claim, verifies it."""

def margins(threads: int, model: Model, data: Data, /) -> bytearray: ...
def transform(
    threads: int, model: Model, data: Data, named: bool, /
) -> tuple[_Values, list[str] | None]:
    """The values, and the names of their columns."""

def describe(model: Model, /) -> str: ...
def faces_describe(model: Model, /) -> str: ...
def selection(model: Model, /) -> str: ...
def importances(model: Model, /) -> bytearray: ...
def coefficients(model: Model, /) -> Data: ...
def array(model: Model, stage: int, index: int, /) -> tuple[str, _Memory, str, int, _Pair] | None:
    """The name, values, type, dimensions, rows and columns."""

def save(model: Model, path: bytes, /) -> None: ...
def load(path: bytes, /) -> Model: ...
def to_bytes(model: Model, /) -> bytes: ...
def from_bytes(file: bytes, /) -> Model: ...
