"""Recognition with dlib: its HOG detector, 5-point alignment, ResNet and the nearest photo.

Usage: dlib_peer.py train FOLDER GALLERY.npz
       dlib_peer.py predict FOLDER_OR_PHOTO GALLERY.npz

It runs in conda-forge's Python, whose dlib has BLAS. The photos are not enlarged first, as
`face_recognition` would by default, which makes dlib faster.
"""

import json
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dlib
import numpy as np

MODELS = Path(sysconfig.get_path("purelib"), "face_recognition_models", "models")


def faces(source: Path) -> Iterator[tuple[Path, Any]]:
    """Each face's photo and vector."""
    detect = dlib.get_frontal_face_detector()
    align = dlib.shape_predictor(str(MODELS / "shape_predictor_5_face_landmarks.dat"))
    network = dlib.face_recognition_model_v1(
        str(MODELS / "dlib_face_recognition_resnet_model_v1.dat")
    )
    for path in sorted(source.glob("*/*")) if source.is_dir() else [source]:
        photo = dlib.load_rgb_image(str(path))
        for box in detect(photo):
            yield path, np.array(network.compute_face_descriptor(photo, align(photo, box)))


def train(folder: Path, gallery: str) -> None:
    paths, vectors = zip(*faces(folder), strict=True)
    np.savez(gallery, names=[path.parent.name for path in paths], vectors=vectors)


def predict(source: Path, gallery: str) -> None:
    saved = np.load(gallery)
    names, vectors = saved["names"], saved["vectors"]
    predictions = [
        {"input": str(path), "nearest": names[np.linalg.norm(vectors - vector, axis=1).argmin()]}
        for path, vector in faces(source)
    ]
    print(json.dumps({"predictions": predictions}))


if __name__ == "__main__":
    {"train": train, "predict": predict}[sys.argv[1]](Path(sys.argv[2]), sys.argv[3])
