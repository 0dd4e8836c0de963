"""Finding faces, against OpenCV's cascade classifier with the same cascade and settings."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import BUILD, Array, Arrays, Case, Check, Group
from harness.commands import facespace_command
from harness.datasets import data_path
from harness.opencv import photos, read

CASCADES = Path(os.environ.get("FACESPACE_CASCADES") or "/usr/share/opencv4/haarcascades")
# As in src/face/detect/cascade/faces.c: the smallest face, in a photo reduced to this longer side.
SMALLEST_FACE, SEARCHED_SIDE = 24, 960


def portraits() -> Arrays:
    paths = np.array([str(path) for path in photos("yalefaces")[0]])
    return {"input": np.array(str(data_path("yalefaces"))), "paths": paths, "faces": np.array(1)}


def group_photo() -> Arrays:
    import cv2

    rows = read(photos("yalefaces")[0][::10][:16]).reshape(4, 4, 243, 320)
    path = str(BUILD / "bench-group.jpg")
    cv2.imwrite(path, cv2.resize(np.block([list(row) for row in rows]), (4000, 3000)))
    return {"input": np.array(path), "paths": np.array([path]), "faces": np.array(16)}


def opencv(side_by_side: bool) -> PythonCall:
    """Its threads share each photo, or take a photo each."""

    def prepare(data: Arrays) -> Task:
        import cv2

        workers = len(os.sched_getaffinity(0)) if side_by_side else 1
        if side_by_side:
            cv2.setNumThreads(1)

        def count(paths: Array) -> list[int]:
            cascade = cv2.CascadeClassifier(str(CASCADES / "haarcascade_frontalface_alt2.xml"))
            counts = []
            for path in paths:
                photo: Any = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
                scale = SEARCHED_SIDE / max(photo.shape)
                if scale < 1:
                    photo = cv2.resize(photo, None, fx=scale, fy=scale)
                boxes = cascade.detectMultiScale(photo, minSize=(SMALLEST_FACE, SMALLEST_FACE))
                counts.append(len(boxes))
            return counts

        def run() -> Array:
            with ThreadPoolExecutor(workers) as pool:
                return np.concatenate(list(pool.map(count, np.array_split(data["paths"], workers))))

        return Task(run, lambda counts: {"counts": counts})

    return PythonCall("OpenCV, a photo a thread" if side_by_side else "OpenCV", prepare)


def surplus(data: Arrays, ours: Arrays, sign: int) -> float:
    return float(np.maximum(sign * (ours["counts"] - data["faces"]), 0).sum())


OURS = facespace_command(
    ["detect", "{input}"],
    lambda output: {"counts": np.array([len(image["faces"]) for image in output["images"]])},
)
CHECKS = [
    Check("photos left out", 0, lambda data, _, theirs: len(data["paths"]) - len(theirs["counts"])),
    Check("faces missed", 1, lambda data, ours, _: surplus(data, ours, -1)),
    Check("boxes too many", 2, lambda data, ours, _: surplus(data, ours, 1)),
]
GROUP = Group.FACES
CASES = [
    Case("`detect`, yalefaces", portraits, OURS, [opencv(False), opencv(True)], CHECKS),
    Case("`detect`, 16 faces in a 4000×3000 JPEG", group_photo, OURS, [opencv(False)], CHECKS),
]
