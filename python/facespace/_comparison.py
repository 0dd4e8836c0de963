"""Faces without a model: pairs of photos, and vectors."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._arrays import Array
from ._data import Dataset
from ._faces import Face
from ._model import checked_share
from ._options import Detection, Path, load_options
from ._photos import Photo, Photos, for_library, is_path, listed, row_name


@dataclass(frozen=True)
class Comparison:
    """Whether two photos show one person. It is true if they do."""

    same: bool | None
    """None if either face has a problem."""
    score: float | None
    threshold: float
    """The score that one person's photos must pass."""
    faces: tuple[Face, Face]
    """The most prominent of each photo. In memory, their sources are 0 and 1."""

    def __bool__(self) -> bool:
        return bool(self.same)


@dataclass(frozen=True)
class Embeddings:
    """A vector for each face."""

    vectors: Array
    """Faces × dimensions."""
    faces: list[Face]
    """The photo and box of each row."""
    labels: Array | None
    """Each row's subfolder, if every photo lies in one and gives one row."""


def _face(photo: dict[str, Any], source: str | int) -> Face:
    box = photo.get("box")
    return Face(
        source, box and (box["x"], box["y"], box["width"], box["height"]), photo.get("problem")
    )


def compare_pairs(
    pairs: Path | Iterable[tuple[Photo, Photo]],
    *,
    false_accept: float = 0.01,
    detect: Detection | None = None,
    embedder: Path | None = None,
    threads: int = 0,
) -> list[Comparison]:
    """As `compare`, for many pairs or a text file with two paths a line. Each path is read once."""
    options = load_options(detect=detect, embedder=embedder)
    share = checked_share(false_accept)
    photos: list[Photo] = []
    if isinstance(pairs, str | os.PathLike):
        result = json.loads(_native.compare(threads, os.fsencode(pairs), options, share))
    else:
        photos = [photo for first, second in pairs for photo in (first, second)]
        if not photos:
            return []
        result = json.loads(_native.compare(threads, for_library(photos), options, share))
    comparisons = []
    for place, pair in enumerate(result["pairs"]):
        first, second = (
            _face(
                photo, side if photos and not is_path(photos[2 * place + side]) else photo["input"]
            )
            for side, photo in enumerate(pair["photos"])
        )
        comparisons.append(
            Comparison(pair["same"], pair["score"], result["threshold"], (first, second))
        )
    return comparisons


def compare(
    first: Photo,
    second: Photo,
    *,
    false_accept: float = 0.01,
    detect: Detection | None = None,
    embedder: Path | None = None,
    threads: int = 0,
) -> Comparison:
    """Whether the most prominent faces of two photos are one person's.

    Args:
        false_accept: The share of pairs of strangers that may be called the same.
        detect: "never" takes each photo for one face.
        embedder: "dlib", or "none" for descriptors.
        threads: 0 means every core.
    """
    return compare_pairs(
        [(first, second)],
        false_accept=false_accept,
        detect=detect,
        embedder=embedder,
        threads=threads,
    )[0]


def embed(
    photos: Photos,
    *,
    one_face: bool = False,
    exclude: str | Iterable[str] = (),
    detect: Detection | None = None,
    embedder: Path | None = None,
    threads: int = 0,
) -> Embeddings:
    """A vector for every face in photos or folders. Photos without one are left out, and warned of.

    Args:
        one_face: Take only the most prominent face of each photo.
        exclude: Globs of files and folders to leave out.
        detect: "never" takes each photo for one face.
        embedder: The network for faces: a name or the path of a description.
        threads: 0 means every core.
    """
    given = listed(photos)
    options = load_options(exclude=exclude, detect=detect, embedder=embedder)
    table = Dataset(_native.embed(threads, for_library(given), options, one_face))
    places = {row_name(photo, at): at for at, photo in enumerate(given) if not is_path(photo)}
    faces = []
    for row, name in enumerate(table.row_names or ()):
        box = _native.data_face(table._handle, row)[0]
        path = name.rpartition("[")[0] if box[2] else name
        faces.append(Face(places.get(path, path), box if box[2] else None, None))
    return Embeddings(table.X, faces, table.y)
