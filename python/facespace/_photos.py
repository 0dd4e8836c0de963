"""Photos as the library takes them: paths, the bytes of files, and pixels."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from ._arrays import Array
from ._options import Path

if TYPE_CHECKING:
    from ._native import _Photo


class PillowImage(Protocol):
    def getexif(self) -> Any: ...


Photo: TypeAlias = Path | Array | bytes | bytearray | memoryview | PillowImage
Photos: TypeAlias = Photo | Iterable[Photo]

_ENCODED = 0
_FORMATS = {1: 1, 3: 2, 4: 4}  # fsp_photo_format, by the number of channels


def is_path(photo: object) -> bool:
    return isinstance(photo, str | os.PathLike)


def _is_pillow(photo: object) -> bool:
    module = sys.modules.get("PIL.Image")
    return module is not None and isinstance(photo, module.Image)


def _is_stack(array: Array) -> bool:
    """Whether an array holds several photos. No photo is four pixels wide, or less."""
    if array.dtype != np.uint8:
        return array.dtype.kind in "OU"  # of paths, or of arrays
    if array.ndim != 3:
        return array.ndim > 3
    first, _, last = array.shape
    if last == 2 or (first in (3, 4) and last > 4):
        raise ValueError(
            f"an array of shape {array.shape} could be one photo or {first} grey ones; give one as "
            "height × width × 3, as np.moveaxis(array, 0, -1) does, or several as list(array)"
        )
    return bool(last > 4)


def listed(photos: Photos) -> list[Photo]:
    """One photo or several, as a list."""
    given: Any = photos
    if isinstance(photos, np.ndarray):
        return list(photos) if _is_stack(photos) else [photos]
    if is_path(photos) or isinstance(photos, bytes | bytearray | memoryview) or _is_pillow(photos):
        return [given]
    return list(given)


def _from_pillow(image: Any) -> Array | bytes:
    """Upright pixels. Those of 16 bits become a PGM, for the library to scale as it does files."""
    upright = importlib.import_module("PIL.ImageOps").exif_transpose(image)
    if upright.mode.startswith("I;16"):
        samples = np.asarray(upright).astype(">u2")
        return b"P5 %d %d 65535\n" % (upright.width, upright.height) + samples.tobytes()
    if upright.mode in ("I", "F"):
        raise ValueError(f"an image of mode {upright.mode} has no set white; give its file instead")
    return np.asarray(upright if upright.mode in ("L", "RGB", "RGBA") else upright.convert("RGB"))


def _pixels(photo: Photo) -> Array:
    """Height × width × channels."""
    given = np.asarray(photo)
    pixels = given[..., None] if given.ndim == 2 else given
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in _FORMATS:
        raise ValueError(
            "a photo is a path, a file's bytes, a PIL image or a uint8 array of height × width "
            f"(× 3 for RGB, × 4 for RGBA), but this is {given.dtype} of shape {given.shape}"
        )
    return np.ascontiguousarray(pixels)


def row_name(photo: Photo, place: int) -> str:
    """What rows and messages call a photo."""
    return os.fspath(photo) if isinstance(photo, str | os.PathLike) else f"photos[{place}]"


def _describe(photo: Photo, place: int, label: str | None) -> _Photo:
    name = os.fsencode(row_name(photo, place))
    if is_path(photo):
        return name, label, None, _ENCODED, (0, 0)
    if _is_pillow(photo):
        photo = _from_pillow(photo)
    if isinstance(photo, bytes | bytearray | memoryview):
        return name, label, bytes(photo), _ENCODED, (0, 0)
    pixels = _pixels(photo)
    height, width, channels = pixels.shape
    return name, label, pixels, _FORMATS[channels], (height, width)


def for_library(photos: list[Photo], names: list[str] | None = None) -> tuple[_Photo, ...]:
    """The photos as the extension takes them, with a person's name for each if it is to train."""
    if names is not None and (len(names) != len(photos) or not photos):
        raise ValueError(f"there are {len(photos)} photos and {len(names)} names")
    return tuple(
        _describe(photo, place, names[place] if names else None)
        for place, photo in enumerate(photos)
    )
