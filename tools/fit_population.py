"""Remakes src/face/gallery/dlib_population.npy, and prints the figures of population.h.

Usage: python tools/fit_population.py LFW_FOLDER

It needs the package, scikit-learn, Pillow and the networks. Only the people whose name has an
even CRC-32 are used, so that the benchmark can test on the others.
"""

import sys
import tempfile
import zlib
from pathlib import Path
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.mixture import GaussianMixture

import facespace

Vectors = NDArray[np.float64]
OUTPUT = Path(__file__).resolve().parents[1] / "src/face/gallery/dlib_population.npy"
POINTS, SMALL_POINTS, COMPONENTS, NEAREST, PHOTOS_EACH = 2000, 1000, 8, 20, 3


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def vectors_by_person(folder: Path) -> list[Vectors]:
    others = [path.name for path in folder.iterdir() if zlib.crc32(path.name.encode()) % 2]
    photos = facespace.load(folder, detect="always", exclude=others)
    vectors = facespace.fit("embed", photos).transform(photos)
    labels = np.asarray(photos.y)
    return [vectors[labels == person] for person in np.unique(labels)]


def vectors_of_small_faces(folder: Path) -> Vectors:
    """Each person's first photo, shrunk until the face is as small as in a group photo."""
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as small:
        for person in sorted(folder.iterdir()):
            side = int(random.uniform(55, 115))
            Path(small, person.name).mkdir()
            photo = Image.open(min(person.iterdir())).resize((side, side), Image.Resampling.BOX)
            photo.save(Path(small, person.name, "small.jpg"), quality=80)
        return np.concatenate(vectors_by_person(Path(small)))


def draw_points(faces: Vectors, count: int) -> Vectors:
    mixture = GaussianMixture(COMPONENTS, reg_covar=0.01 * faces.var(axis=0).mean(), random_state=0)
    return unit(mixture.fit(faces).sample(count)[0])


def draw_population(people: list[Vectors], small: Vectors) -> Vectors:
    faces = np.concatenate([photos[:PHOTOS_EACH] for photos in people])
    return np.concatenate([draw_points(faces, POINTS), draw_points(small, SMALL_POINTS)])


def scores(probes: Vectors, templates: Vectors, population: Vectors) -> Vectors:
    def half_reference(vectors: Vectors) -> Vectors:
        return np.asarray(np.log(1 - np.sort(vectors @ population.T)[:, -NEAREST:].mean(1)) / 2)

    distances = np.maximum(1 - probes @ templates.T, 1e-6)
    return half_reference(probes)[:, None] + half_reference(templates) - np.log(distances)


def print_figures(people: list[Vectors], small: Vectors) -> None:
    """Each half of the people is scored with the population of the other."""
    strangers, own = [], []
    for half in (0, 1):
        population, tested = draw_population(people[half::2], small[half::2]), people[1 - half :: 2]
        first = np.array([photos[0] for photos in tested])
        strangers += list(scores(first, first, population)[np.triu_indices(len(first), 1)])
        pairs = np.array([photos[:2] for photos in tested if len(photos) > 1])
        own += list(np.diag(scores(pairs[:, 0], pairs[:, 1], population)))
    tails = np.geomspace(1e-2, 1e-4, 9)
    deviations = [NormalDist().inv_cdf(1 - tail) for tail in tails]
    slope, offset = np.polyfit(deviations, np.quantile(strangers, 1 - tails), 1)
    print(f"Strangers' upper tail: mean {offset:.3f}, deviation {slope:.3f}")
    print(f"One person: mean {np.mean(own):.2f}, deviation {np.std(own):.2f}")


def main() -> None:
    people = vectors_by_person(Path(sys.argv[1]))
    small = vectors_of_small_faces(Path(sys.argv[1]))
    assert len(small) == len(people)
    population = draw_population(people, small)
    nearest = np.median(1 - (population @ np.concatenate(people).T).max(axis=1))
    same = np.median([1 - photos[0] @ photos[1] for photos in people if len(photos) > 1])
    print(f"Median distance to the nearest real face {nearest:.3f}; within a person {same:.3f}")
    np.save(OUTPUT, np.rint(255 * population + 128).clip(0, 255).astype(np.uint8))
    print_figures(people, small)


if __name__ == "__main__":
    main()
