"""Grouping unlabelled faces by person."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from . import _native
from ._arrays import new_data
from ._faces import _are_vectors
from ._options import Detection, Path, load_options
from ._photos import Photos, for_library, is_path, listed, row_name


@dataclass(frozen=True)
class ClusteredFace:
    """A face and its cluster or, with a problem, a photo without a usable one."""

    source: str | int
    """The photo's path, or else its place among the photos or vectors."""
    box: tuple[int, int, int, int] | None
    """x, y, width and height."""
    problem: str | None
    cluster: int | None
    """From 0, largest first. A face seen once has its own."""


def _load(
    faces: Photos, options: tuple[object, ...], needs_files: bool, threads: int
) -> tuple[_native.Data, list[str | int]]:
    """With the source of each row."""
    if _are_vectors(faces):
        data = new_data(faces, threads, missing=False)
    elif isinstance(faces, str | os.PathLike) and str(faces).lower().endswith((".npy", ".csv")):
        data = _native.data_load_vectors(threads, os.fsencode(faces))
    else:
        photos = listed(faces)
        places = {row_name(photo, at): at for at, photo in enumerate(photos) if not is_path(photo)}
        if places and needs_files:
            raise ValueError("crops and reports are cut from files; give the photos' paths")
        data = _native.data_load_faces(threads, for_library(photos), options)
        return data, [places.get(row, row) for row in _native.data_table(data)["row_names"] or ()]
    return data, list(range(_native.data_table(data)["rows"]))


def cluster(
    faces: Photos,
    *,
    threshold: float | None = None,
    crops: Path | None = None,
    report: Path | None = None,
    exclude: str | Iterable[str] = (),
    detect: Detection | None = None,
    embedder: Path | None = None,
    threads: int = 0,
) -> list[ClusteredFace]:
    """Group faces by person, without being told how many people there are.

    Args:
        faces: Photos or folders of them, or a vector in each row of a float array, .npy or .csv.
        threshold: Clusters merge above this score. By default it rises with their number.
        crops: A new folder, which gets a subfolder of crops for each cluster.
        report: An .html file, which gets a contact sheet.
        exclude: Globs of files and folders to leave out.
        detect: "never" takes each photo for one face.
        embedder: The network for faces: a name or the path of a description.
        threads: 0 means every core.
    """
    if threshold is not None and not threshold > 0:
        raise ValueError("the threshold must lie above 0")
    if crops is not None and os.path.lexists(crops):
        raise FileExistsError(f"{os.fspath(crops)} exists already; give a new folder for the crops")
    if report is not None and not os.fspath(report).lower().endswith((".html", ".htm")):
        raise ValueError(f"the report {os.fspath(report)} must end in .html")
    folder, page = (None if path is None else os.fsencode(path) for path in (crops, report))
    options = load_options(exclude=exclude, detect=detect, embedder=embedder)
    data, sources = _load(faces, options, bool(folder or page), threads)
    clusters = np.frombuffer(_native.cluster(threads, data, threshold or 0, folder, page), np.int32)
    found = []
    for row, number in enumerate(clusters.tolist()):
        box, problem = _native.data_face(data, row)
        found.append(
            ClusteredFace(
                sources[row], box if box[2] else None, problem, None if problem else number
            )
        )
    return found
