"""Recognition with dlib: its HOG detector, 5-point alignment, ResNet and the nearest photo.

Usage: dlib_peer.py train FOLDER GALLERY.npz
       dlib_peer.py predict FOLDER_OR_PHOTO GALLERY.npz DOUBLINGS
       dlib_peer.py embed FOLDER VECTORS.npz [DOUBLINGS]
       dlib_peer.py compare PAIRS.tsv DOUBLINGS

It runs in conda-forge's Python, whose dlib has BLAS. The detector first doubles a photo's size
DOUBLINGS times: `face_recognition` does so once, which finds faces under 80 pixels.
"""

import functools
import json
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dlib
import numpy as np

MODELS = Path(sysconfig.get_path("purelib"), "face_recognition_models", "models")
TOLERANCE = 0.6  # the distance within which `face_recognition` calls two faces the same


@functools.cache
def tools() -> tuple[Any, Any, Any]:
    return (
        dlib.get_frontal_face_detector(),
        dlib.shape_predictor(str(MODELS / "shape_predictor_5_face_landmarks.dat")),
        dlib.face_recognition_model_v1(str(MODELS / "dlib_face_recognition_resnet_model_v1.dat")),
    )


def faces(source: Path, doublings: int) -> Iterator[tuple[Path, Any]]:
    """Each face's photo and vector, from the middle of a photo outwards."""
    detect, align, network = tools()
    for path in sorted(source.glob("*/*")) if source.is_dir() else [source]:
        photo = dlib.load_rgb_image(str(path))
        middle, boxes = dlib.get_rect(photo).center(), detect(photo, doublings)
        for box in sorted(boxes, key=lambda box: dlib.length(box.center() - middle)):
            yield path, np.array(network.compute_face_descriptor(photo, align(photo, box)))


def train(folder: Path, gallery: str) -> None:
    paths, vectors = zip(*faces(folder, 0), strict=True)
    np.savez(gallery, names=[path.parent.name for path in paths], vectors=vectors)


def predict(source: Path, gallery: str, doublings: int) -> None:
    saved = np.load(gallery)
    names, vectors = saved["names"], saved["vectors"]
    predictions = [
        {"input": str(path), "nearest": names[np.linalg.norm(vectors - vector, axis=1).argmin()]}
        for path, vector in faces(source, doublings)
    ]
    print(json.dumps({"predictions": predictions}))


def embed(folder: Path, output: str, doublings: int = 1) -> None:
    central = dict(reversed(list(faces(folder, doublings))))
    np.savez(output, paths=list(map(str, central)), vectors=list(central.values()))


def compare(pairs: Path, doublings: int) -> None:
    @functools.cache
    def central(path: str) -> Any:
        return next((vector for _, vector in faces(Path(path), doublings)), np.nan)

    lines = (line.split("\t") for line in pairs.read_text().splitlines())
    distances = (np.linalg.norm(central(first) - central(second)) for first, second in lines)
    print(json.dumps({"pairs": [{"same": bool(distance <= TOLERANCE)} for distance in distances]}))


if __name__ == "__main__":
    action, source, gallery = sys.argv[1:4]
    if action == "train":
        train(Path(source), gallery)
    elif action == "compare":
        compare(Path(source), int(sys.argv[3]))
    elif action == "embed":
        embed(Path(source), gallery, *map(int, sys.argv[4:]))
    else:
        predict(Path(source), gallery, int(sys.argv[4]))
