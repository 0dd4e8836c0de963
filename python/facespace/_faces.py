"""A face recogniser that knows strangers."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any, Self

import numpy as np

from . import _native
from ._arrays import is_sparse, new_data
from ._columns import is_frame
from ._data import Dataset
from ._frames import read_frames
from ._loading import load
from ._model import Model, checked_share, parse
from ._options import Detection, Path, load_options
from ._photos import Photo, Photos, for_library, is_path, listed, row_name
from ._training import fit


@dataclass(frozen=True)
class Face:
    """A face in a photo or, with a problem, a photo without a usable one."""

    source: str | int
    """The photo's path, or else its place among the photos."""
    box: tuple[int, int, int, int] | None
    """x, y, width and height; None if the whole photo is taken for a crop."""
    problem: str | None
    """Such as "no face found"."""
    name: str | None = None
    """None for a stranger."""
    confidence: float = 0.0
    """In the nearest known person, from 0 to 1."""
    score: float | None = None
    """The raw match with that person, which must pass the recogniser's threshold."""


def _faces_of(data: _native.Data, places: dict[str, int]) -> list[Face]:
    """`places` has the sources of the rows that are not named by a path."""
    faces = []
    for row, path in enumerate(_native.data_table(data)["row_names"] or ()):
        box, problem = _native.data_face(data, row)
        faces.append(Face(places.get(path, path), box if box[2] else None, problem))
    return faces


def _read(
    model: _native.Model | None, photos: list[Photo], detect: Detection | None, threads: int
) -> tuple[_native.Data, list[Face]]:
    options = load_options(detect=detect)
    data = _native.data_load_probes(threads, model, for_library(photos), options)
    places = {row_name(photo, at): at for at, photo in enumerate(photos) if not is_path(photo)}
    return data, _faces_of(data, places)


def _named(
    model: Model,
    data: _native.Data,
    faces: list[Face],
    false_accept: float | None,
    claim: str | None = None,
) -> list[Face]:
    answers = model._judge(data, false_accept, claim).tolist()
    return [
        replace(
            face,
            name=str(model.classes[label]) if label >= 0 else None,
            confidence=confidence,
            score=score if nearest >= 0 else None,
        )
        for face, (label, nearest, confidence, score) in zip(faces, answers, strict=True)
    ]


def _are_vectors(samples: object) -> bool:
    """Photos are bytes, so a matrix of floats is a table."""
    return (
        is_frame(samples)
        or is_sparse(samples)
        or (isinstance(samples, np.ndarray) and samples.ndim == 2 and samples.dtype.kind == "f")
    )


class Recogniser:
    """Names the people that it was trained on, and nobody else. From `train` or `load`.

    A photo is a path, a file's bytes, a PIL image, or a uint8 array of height × width (× 3 for RGB,
    × 4 for RGBA). Where several are taken, one will do. `detect` says whether they are searched for
    faces; by default, as in training.

    OpenCV's BGR is `frame[..., ::-1]`. A PIL image is turned upright as its EXIF says. An array
    such as 3 × 480 × 640 is refused, because it could be one colour photo or three grey ones; give
    `list(array)` for the latter.

    Threads may share one. Changes wait for each other, and any other call answers from the people
    as they were when it began.

    Trained on a float array or a DataFrame with a vector in each row, it takes such rows in place
    of photos.
    """

    model: Model
    _takes_vectors = False

    def __init__(self, model: Model) -> None:
        description = model.describe()
        if description["gallery"] is None:
            raise ValueError("this is no face model; use Model, or train one with Recogniser.train")
        self.model = model
        self._takes_vectors = description["image"] is None
        self._changing = threading.Lock()

    def __reduce__(self) -> tuple[type[Self], tuple[Model]]:
        return type(self), (self.model,)  # a lock cannot be pickled or copied

    @classmethod
    def train(
        cls,
        photos: Photos | Dataset,
        names: Iterable[object] | None = None,
        *,
        pipeline: str | None = None,
        false_accept: float = 0.01,
        detect: Detection = "auto",
        seed: int = 0,
        threads: int = 0,
    ) -> Self:
        """Train on a folder with a subfolder per person, a Dataset, or photos and a name for each.

        Args:
            false_accept: The share of strangers that may be named.
            detect: Whether the photos are searched for faces; "auto" if they show much more.
        """
        if names is not None and _are_vectors(photos):
            rows: Any = photos
            labels = [str(name) for name in ([names] if isinstance(names, str) else names)]
            return cls(
                fit(pipeline, rows, labels, false_accept=false_accept, seed=seed, threads=threads)
            )
        spec, _, crop_size = (None, False, (0, 0)) if pipeline is None else parse(pipeline)
        size = crop_size if crop_size[0] and detect != "never" else None
        share = checked_share(false_accept)
        if names is None and isinstance(photos, Dataset):
            data = photos
        elif names is None and isinstance(photos, str | os.PathLike):
            data = load(photos, size=size, detect=detect, threads=threads)
        elif names is None or isinstance(photos, Dataset):
            raise TypeError("give photos with names, or a folder or a Dataset without")
        else:
            texts = [names] if isinstance(names, str) else list(map(str, names))
            labelled = for_library(listed(photos), texts)
            data = Dataset(
                _native.data_load_photos(threads, labelled, load_options(size=size, detect=detect))
            )
        handle = _native.faces_fit(
            threads, seed, spec, data._handle, (0, 0, None, False, None), share
        )
        return cls(Model._adopt(handle, threads))

    @classmethod
    def load(cls, path: Path, *, threads: int = 0) -> Self:
        """Read a face model, from `save` or from the command."""
        return cls(Model.load(path, threads=threads))

    def save(self, path: Path) -> None:
        """Write the model file, which holds the faces and is readable by its owner alone."""
        self.model.save(path)

    @property
    def people(self) -> list[str]:
        """The names that it knows."""
        return list(self.model.classes.tolist())

    @property
    def threshold(self) -> float:
        """A face is named if its score lies above this."""
        return float(self.model._gallery()["gallery"]["threshold"])

    @property
    def expected_named(self) -> float | None:
        """The share of known faces that will probably be named; None if the photos cannot tell."""
        share: float | None = self.model._gallery()["gallery"]["expected_named"]
        return share

    @property
    def poor(self) -> list[str]:
        """The people whose photos are often not recognised from their others."""
        return [person["name"] for person in self.model._gallery()["gallery"]["poor"]]

    def _read(
        self, model: Model, samples: Any, detect: Detection | None
    ) -> tuple[_native.Data, list[Face]]:
        if not self._takes_vectors:
            return _read(model._handle, listed(samples), detect, model.threads)
        rows = samples if is_frame(samples) or is_sparse(samples) else np.atleast_2d(samples)
        return new_data(rows, model.threads, False), [
            Face(at, None, None) for at in range(rows.shape[0])
        ]

    def _judge(
        self,
        photos: Photos,
        detect: Detection | None,
        false_accept: float | None,
        claim: str | None = None,
    ) -> list[Face]:
        model = self.model  # once, for another thread may replace it
        return _named(model, *self._read(model, photos, detect), false_accept, claim)

    def _judge_each(
        self,
        photos: Photos,
        detect: Detection | None,
        false_accept: float | None,
        claim: str | None = None,
    ) -> list[list[Face]]:
        """The faces of each photo, the most prominent first."""
        if self._takes_vectors:
            return [[row] for row in self._judge(photos, detect, false_accept, claim)]
        photos = listed(photos)
        sources: list[str | int] = []
        for place, photo in enumerate(photos):
            sources.append(os.fspath(photo) if isinstance(photo, str | os.PathLike) else place)
            if isinstance(sources[-1], str) and os.path.isdir(sources[-1]):
                raise ValueError(f"{sources[-1]} is a folder; give its photos, or use identify")
        by_source: dict[str | int, list[Face]] = {}
        for face in self._judge(photos, detect, false_accept, claim) if photos else []:
            if face.problem == "unreadable image":
                raise ValueError(f"{face.source}: {face.problem}")
            by_source.setdefault(face.source, []).append(face)
        return [by_source[source] for source in sources]

    def predict(
        self, photos: Photos, *, detect: Detection | None = None, false_accept: float | None = None
    ) -> list[str | None]:
        """For each photo, the name of its most prominent face; None for a stranger or no face.

        Args:
            false_accept: The share of strangers that may be named; by default, as in training.
        """
        return [faces[0].name for faces in self._judge_each(photos, detect, false_accept)]

    def identify(
        self, photos: Photos, *, detect: Detection | None = None, false_accept: float | None = None
    ) -> list[Face]:
        """Every face in the photos or folders, with its box, name, confidence and score."""
        return self._judge(photos, detect, false_accept)

    def watch(
        self,
        stream: IO[bytes],
        *,
        detect: Detection | None = None,
        false_accept: float | None = None,
    ) -> Iterator[list[Face]]:
        """What `identify` gives for each JPEG, PGM or PPM frame of a stream, as it arrives.

        A damaged frame has the problem "unreadable image". Changes to the people count from the
        next frame on.
        """
        for data in read_frames(self.model, stream, detect):
            yield _named(self.model, data, _faces_of(data, {}), false_accept)

    def verify(
        self,
        name: str,
        photo: Photo,
        *,
        detect: Detection | None = None,
        false_accept: float | None = None,
    ) -> bool:
        """Whether any face in the photo is that person's."""
        samples = photo if self._takes_vectors else [photo]
        judged = self._judge_each(samples, detect, false_accept, name)
        return all(any(face.name is not None for face in faces) for faces in judged)

    @staticmethod
    def detect(photos: Photos, *, threads: int = 0) -> list[Face]:
        """Every face in the photos or folders, with its box. It needs no training."""
        return _read(None, listed(photos), None, threads)[1]

    def enroll(self, name: str, photos: Photos, *, detect: Detection | None = None) -> None:
        """Add a person, or photos of a known one."""
        self._change(name, self._read(self.model, photos, detect)[0])

    def forget(self, name: str) -> None:
        """Remove a person and all that was derived from their photos."""
        self._change(name, None)

    def _change(self, name: str, photos: _native.Data | None) -> None:
        with self._changing:
            threads = self.model.threads
            handle = _native.faces_change(threads, 0, self.model._handle, name, photos)
            self.model = Model._adopt(handle, threads)
