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
# Other sets: their people, the draws of each gallery, the choice of detection, and the galleries.
FEW = ((1, 5), (2, 5), (5, 5), (10, 5))
OTHER_SETS = (
    ("att_faces", 40, 10, "auto", ((30, 2),)),
    ("att_faces at 30×40", 40, 10, "auto", ((5, 5), (30, 2))),
    ("yalefaces", 15, 30, "auto", FEW),
    ("yalefaces", 15, 30, "never", FEW),
    ("CroppedYale", 38, 10, "auto", (*FEW, (20, 5), (28, 2), (28, 10))),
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


def small_crops(folder: Path) -> Path:
    for path in photos("att_faces")[0]:
        (folder / path.parent.name).mkdir(exist_ok=True)
        small = cv2.resize(read([path])[0], (30, 40), interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(folder / path.parent.name / path.name), small)
    return folder


def check_other_sets() -> bool:
    print("| Set | Detection | People × photos | Nearest right | Named rightly | Strangers named |")
    print("|---|---|--:|--:|--:|--:|")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for name, people, draws, detect, galleries in OTHER_SETS:
            source = small_crops(Path(folder)) if "30×40" in name else data_path(name)
            command = ["evaluate", source, "--detect", detect, *NOT_FACES, "--repeats", draws]
            for size, each in galleries:
                split = ["--split", f"per-class:{each}", "--strangers", people - size]
                result = facespace(*command, *split, "--no-checkpoint")["results"][0]
                rates = (
                    result["accuracy"],
                    *map(result["open_set"].get, ("identified", "false_accepts")),
                )
                cells = " | ".join(f"{rate['mean']:.1%}" for rate in rates)
                print(f"| {name} | {detect} | {size} × {each} | {cells} |", flush=True)
                passed &= rates[2]["mean"] <= 0.015
    return passed


if __name__ == "__main__":
    parts = {"errors": compare_errors, "strangers": check_strangers, "sets": check_other_sets}
    missed = [name for name in sys.argv[1:] or parts if not parts[name]()]
    sys.exit(f"Short of the goal: {', '.join(missed)}" if missed else 0)
