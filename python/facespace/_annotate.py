"""Pictures of the faces that were found."""

from __future__ import annotations

import os
from collections.abc import Iterable

import numpy as np

from . import _native
from ._faces import Face
from ._options import Path
from ._photos import Photo, for_library


def _caption(face: Face) -> str:
    """A face that was only detected has no score, and gets no caption."""
    return face.problem or face.name or ("" if face.score is None else "unknown")


def annotate(photo: Photo, faces: Iterable[Face], path: Path) -> None:
    """Save the photo as .jpg or .png, with a box and a name for each face.

    Args:
        faces: What `Recogniser.identify` or `Recogniser.detect` found in this photo.
        path: The picture, which is readable by its owner alone.
    """
    faces = list(faces)
    if len({face.source for face in faces}) > 1:
        raise ValueError("these faces come from several photos; give those of one")
    boxes = np.array([face.box or (0, 0, 0, 0) for face in faces], np.int32)
    captions = tuple(map(_caption, faces))
    _native.photo_annotate(for_library([photo]), captions, boxes, os.fsencode(path))
