"""Frames from a stream of bytes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO

from . import _native
from ._model import Model
from ._options import Detection, detection_code

_CHUNK = 1 << 16


def read_frames(
    model: Model, stream: IO[bytes], detect: Detection | None
) -> Iterator[_native.Data]:
    """The probes of each frame, as soon as it has arrived."""
    frames = _native.frames_new(model.threads, model._handle, detection_code(detect))
    # A buffered stream's read would wait for a whole chunk.
    read = getattr(stream, "read1", stream.read)
    while True:
        chunk = read(_CHUNK)
        _native.frames_feed(frames, chunk)
        while (data := _native.frames_next(model.threads, frames)) is not None:
            yield data
        if not chunk:
            return
