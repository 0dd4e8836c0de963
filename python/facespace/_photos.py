"""Photos as files, which is how the library finds and aligns faces."""

from __future__ import annotations

import contextlib
import csv
import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from ._arrays import Array
from ._data import Path

Photo: TypeAlias = Path | Array
Photos: TypeAlias = Photo | Iterable[Photo]


def _is_image(pixels: Array) -> bool:
    return pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] == 3)


def listed(photos: Photos) -> list[Photo]:
    if isinstance(photos, str | os.PathLike) or (
        isinstance(photos, np.ndarray) and _is_image(photos)
    ):
        return [photos]
    return list(photos)


def _write_image(photo: Array, path: str) -> str:
    pixels = np.asarray(photo)
    if pixels.dtype != np.uint8 or not _is_image(pixels) or not pixels.size:
        raise ValueError(
            "a photo is a path or a uint8 array of height × width (× 3 for RGB), but this is "
            f"{pixels.dtype} of shape {pixels.shape}"
        )
    with open(path, "wb") as file:
        file.write(b"P%d %d %d 255\n" % (3 + pixels.ndim, pixels.shape[1], pixels.shape[0]))
        file.write(pixels.tobytes())
    return path


@contextlib.contextmanager
def as_files(photos: list[Photo]) -> Iterator[list[str]]:
    """A path for each. Arrays lie in a private temporary folder meanwhile."""
    with tempfile.TemporaryDirectory(prefix="facespace-") as folder:
        yield [
            os.fspath(photo)
            if isinstance(photo, str | os.PathLike)
            else _write_image(photo, os.path.join(folder, f"{place}.pgm"))
            for place, photo in enumerate(photos)
        ]


@contextlib.contextmanager
def as_list_file(photos: list[Photo], names: list[str]) -> Iterator[str]:
    """The path of a list of images with their labels."""
    if len(names) != len(photos) or not photos:
        raise ValueError(f"there are {len(photos)} photos and {len(names)} names")
    with (
        as_files(photos) as paths,
        tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", suffix=".csv") as file,
    ):
        rows = zip(map(os.path.abspath, paths), names, strict=True)
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([("path", "label"), *rows])
        file.flush()
        yield file.name
