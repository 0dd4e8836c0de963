"""OpenCV's recognisers, and folders of faces as its users read them."""

from pathlib import Path
from typing import Any

import numpy as np

from .case import Array
from .datasets import class_numbers, data_path

NOT_FACES = ["--exclude", "*Ambient*", "--exclude", "*.bad"]


def recogniser(name: str) -> Any:
    """Eigen, Fisher or LBPH, with its default settings."""
    import cv2  # here, so that no other worker loads its threads

    return getattr(cv2.face, f"{name}FaceRecognizer_create")()


def photos(name: str) -> tuple[list[Path], Array]:
    """A data set's files and their classes."""
    folder = data_path(name)
    if name == "yalefaces":
        paths = sorted(folder.glob("subject*"))
        return paths, class_numbers(np.array([path.name.split(".")[0] for path in paths]))
    paths = sorted(path for path in folder.glob("*/*.pgm") if "Ambient" not in path.name)
    return paths, class_numbers(np.array([path.parent.name for path in paths]))


def read(paths: list[Path]) -> Array:
    import cv2

    return np.array([cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths])
