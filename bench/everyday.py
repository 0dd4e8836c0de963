"""Known faces and strangers named on Labeled Faces in the Wild, with no options, beside dlib.

Only the people whose name has an odd CRC-32 take part. The population and the constants of the
gallery were fitted to the others, which `bench/run --everyday fitted` measures instead.
"""

import os
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness.case import Array
from harness.datasets import data_path
from sklearn.cluster import KMeans

import facespace

DRAWS, DLIB_TOLERANCE = 5, 0.6
# People and photos of each: the least share of known faces named rightly.
GALLERIES = {(1, 1): 0, (1, 5): 0, (2, 3): 0, (5, 5): 0.97, (50, 1): 0.87, (50, 5): 0.97}

Namer = Callable[[Array], Array]  # from the rows of a gallery to a name, or "", for every row


@dataclass
class Photos:
    folder: Path
    data: facespace.Dataset
    paths: Array
    names: Array

    def rows_of(self, name: str) -> Array:
        return np.flatnonzero(self.names == name)


def load_half(folder: Path, parity: int) -> Photos:
    for person in data_path("lfw").iterdir():
        if zlib.crc32(person.name.encode()) % 2 == parity:
            (folder / person.name).symlink_to(person.resolve())
    data = facespace.load(folder, detect="always")
    paths = np.array(data.row_names)
    assert len(paths) == len(list(folder.glob("*/*"))), "a photo was left out"
    return Photos(folder, data, paths, np.array([Path(path).parent.name for path in paths]))


def ours(photos: Photos) -> Namer:
    def name_all(rows: Array) -> Array:
        model = facespace.Recogniser.train(list(photos.paths[rows]), photos.names[rows]).model
        return np.array([name or "" for name in model.predict(photos.data)])

    return name_all


def dlib(photos: Photos) -> Namer:
    """The nearest photo, if it is within `face_recognition`'s tolerance."""
    saved, script = photos.folder / "dlib.npz", Path(__file__).with_name("dlib_peer.py")
    subprocess.run(
        [os.environ["FACESPACE_PEER_DLIB"], script, "embed", photos.folder, saved], check=True
    )
    found = dict(zip(*np.load(saved).values(), strict=True))
    vectors = np.array([found.get(path, np.full(128, np.nan)) for path in photos.paths])

    def name_all(rows: Array) -> Array:
        distances = np.array([np.linalg.norm(vectors - vectors[row], axis=1) for row in rows])
        distances = np.nan_to_num(distances, nan=np.inf)
        nearest = photos.names[rows[distances.argmin(axis=0)]]
        return np.where(distances.min(axis=0) <= DLIB_TOLERANCE, nearest, "")

    return name_all


def draw_rates(
    photos: Photos, namer: Namer, pool: Array, people: int, most_each: int, least_each: int
) -> Array:
    """For each draw, the shares of known faces named rightly and of the pool's strangers named."""
    random, rates = np.random.default_rng(0), []
    eligible = [name for name in pool if len(photos.rows_of(name)) > least_each]
    for _ in range(DRAWS):
        known = random.choice(eligible, people, replace=False)
        drawn = [random.permutation(photos.rows_of(name)) for name in known]
        enrolled = np.concatenate([rows[:-1][:most_each] for rows in drawn])
        probes = np.setdiff1d(np.concatenate(drawn), enrolled)
        strangers = np.isin(photos.names, np.setdiff1d(pool, known))
        answers = namer(enrolled)
        rates.append(
            [np.mean(answers[probes] == photos.names[probes]), np.mean(answers[strangers] != "")]
        )
    return np.array(rates)


def print_row(title: str, tool: str, rates: Array) -> tuple[float, float, float]:
    named, strangers, worst = rates[:, 0].mean(), rates[:, 1].mean(), rates[:, 1].max()
    print(f"| {title} | {tool} | {named:.1%} | {strangers:.1%} | {worst:.1%} |", flush=True)
    return named, strangers, worst


def look_alikes(photos: Photos) -> list[Array]:
    """The people in ten clusters, of which those are kept that can fill a gallery."""
    vectors, people = (
        facespace.fit("embed", photos.data).transform(photos.data),
        np.unique(photos.names),
    )
    means = np.array([vectors[photos.rows_of(name)].mean(axis=0) for name in people])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    clusters = KMeans(10, n_init=10, random_state=0).fit_predict(means)
    pools = [people[clusters == cluster] for cluster in range(10)]
    return [pool for pool in pools if sum(len(photos.rows_of(name)) > 1 for name in pool) >= 10]


def measure(photos: Photos, tool: str, namer: Namer) -> bool:
    passed = True
    for (people, each), least in GALLERIES.items():
        rates = draw_rates(photos, namer, np.unique(photos.names), people, each, each)
        named, strangers, worst = print_row(f"{people} × {each}", tool, rates)
        passed &= named >= least and strangers <= 0.01 and worst <= 0.03
    rates = np.array(
        [draw_rates(photos, namer, pool, 10, 5, 1).mean(0) for pool in look_alikes(photos)]
    )
    named, strangers, worst = print_row(f"10 look-alikes, {len(rates)} clusters", tool, rates)
    return passed and named >= 0.85 and strangers <= 0.03 and worst <= 0.08


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        photos = load_half(Path(folder), int("fitted" not in sys.argv))
        print("| People × photos | Tool | Named rightly | Strangers named | At worst |")
        print("|---|---|--:|--:|--:|")
        passed = measure(photos, "facespace", ours(photos))
        if os.environ.get("FACESPACE_PEER_DLIB"):
            measure(photos, "dlib", dlib(photos))
    return passed


if __name__ == "__main__":
    sys.exit(0 if main() else "Short of the goal")
