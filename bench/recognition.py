"""Error rates of the default face pipeline beside OpenCV's, and its rates for strangers."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from harness.case import BUILD, Array
from harness.datasets import data_path
from harness.opencv import NOT_FACES, photos, read, recogniser

SPLITS, PEER_PROBES, DRAWS = 20, 100, 10
PEERS = ("Eigen", "Fisher", "LBPH")
PER_PERSON = {"att_faces": (2, 5), "CroppedYale": (2, 10), "yalefaces": (3,)}
# People in the gallery: the least share named rightly, and the most of strangers named.
GALLERIES = {1: (0.8, 0.02), 2: (0.8, 0.02), 5: (0.9, 0.02), 20: (0.95, 0.02)}
# Other sets: their people, the draws of each gallery, and the choice of detection.
OTHER_SETS = (
    ("yalefaces", 15, 30, "auto"),
    ("yalefaces", 15, 30, "never"),
    ("CroppedYale", 38, 6, "auto"),
)
CASCADE = "/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml"


def facespace(*arguments: object) -> Any:
    command = [str(BUILD / "facespace"), *map(str, arguments), "--json", "--quiet"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def peer_images(name: str) -> tuple[Array, Array]:
    """CroppedYale is halved, and yalefaces cut to the largest face that OpenCV finds."""
    paths, labels = photos(name)
    images = read(paths)
    if name == "CroppedYale":
        images = np.array([cv2.resize(x, (84, 96), interpolation=cv2.INTER_AREA) for x in images])
    if name == "yalefaces":
        cascade, crops = cv2.CascadeClassifier(CASCADE), []
        for image in images:
            boxes = cascade.detectMultiScale(image, minSize=(60, 60))
            x, y, w, h = max(boxes, key=lambda box: box[2], default=(0, 0, *image.shape[::-1]))
            crop = image[y : y + h, x : x + w]
            crops.append(cv2.resize(crop, (96, 96), interpolation=cv2.INTER_AREA))
        images = np.array(crops)
    return images, labels


def peer_error(peer: str, images: Array, labels: Array, count: int) -> float:
    random, wrong = np.random.default_rng(0), []
    for _ in range(SPLITS):
        people = [random.permutation(np.flatnonzero(labels == y)) for y in np.unique(labels)]
        train = np.concatenate([rows[:count] for rows in people])
        probes = random.permutation(np.concatenate([rows[count:] for rows in people]))
        model = recogniser(peer)
        model.train(list(images[train]), labels[train])
        wrong += [model.predict(images[row])[0] != labels[row] for row in probes[:PEER_PROBES]]
    return float(np.mean(wrong))


def compare_errors() -> bool:
    print(f"| Error | Per person | facespace | {' | '.join(PEERS)} |\n|---|--:|--:|--:|--:|--:|")
    passed = True
    for name, counts in PER_PERSON.items():
        images, labels = peer_images(name)
        for count in counts:
            split = ["--split", f"per-class:{count}", "--repeats", SPLITS]
            result = facespace("evaluate", data_path(name), *split, *NOT_FACES)["results"][0]
            errors = [1 - result["accuracy"]["mean"]]
            errors += [peer_error(peer, images, labels, count) for peer in PEERS]
            print(f"| {name} | {count} | {' | '.join(f'{e:.1%}' for e in errors)} |", flush=True)
            passed &= errors[0] <= min(errors[1:]) / 2
    return passed


def stranger_rates(size: int, folder: Path) -> tuple[float, float]:
    """Images 1 to 5 of `size` people are the gallery; all of everyone else's are strangers."""
    faces, model = data_path("att_faces"), folder / "gallery.fsp"
    people = sorted(path.name for path in faces.glob("s*"))
    random, right, named = np.random.default_rng(0), [], []
    for _ in range(DRAWS):
        strangers = set(random.permutation(people)[size:])
        left_out = [f"--exclude={glob}" for glob in (*strangers, "[6-9].pgm", "10.pgm")]
        facespace("train", faces, "-o", model, *left_out)
        for answer in facespace("predict", model, faces)["predictions"]:
            path = Path(answer["input"])
            if path.parent.name in strangers:
                named.append(answer["label"] is not None)
            elif int(path.stem) > 5:
                right.append(answer["label"] == path.parent.name)
    return float(np.mean(right)), float(np.mean(named))


def check_strangers() -> bool:
    print("| People known | Named rightly | Strangers named |\n|--:|--:|--:|")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for size, (least_right, most_named) in GALLERIES.items():
            right, named = stranger_rates(size, Path(folder))
            print(f"| {size} | {right:.1%} | {named:.1%} |", flush=True)
            passed &= right >= least_right and named <= most_named
    return passed


def check_other_sets() -> bool:
    print("| Set | Detection | People known | Named rightly | Strangers named |")
    print("|---|---|--:|--:|--:|")
    passed = True
    for name, people, draws, detect in OTHER_SETS:
        command = ["evaluate", data_path(name), "--detect", detect, *NOT_FACES]
        command += ["--split", "per-class:5", "--repeats", draws]
        for size in (size for size in (1, 2, 5, 10, 20) if size < people):
            rates = facespace(*command, "--strangers", people - size)["results"][0]["open_set"]
            right, named = rates["identified"]["mean"], rates["false_accepts"]["mean"]
            print(f"| {name} | {detect} | {size} | {right:.1%} | {named:.1%} |", flush=True)
            passed &= named <= 0.02
    return passed


if __name__ == "__main__":
    parts = {"errors": compare_errors, "strangers": check_strangers, "sets": check_other_sets}
    missed = [name for name in sys.argv[1:] or parts if not parts[name]()]
    sys.exit(f"Short of the goal: {', '.join(missed)}" if missed else 0)
