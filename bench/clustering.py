"""`facespace cluster` with no options, beside scikit-learn's average linkage on the same vectors.

A photo's label is that of its most prominent face. Bystanders are clustered too, but not scored.
The peer's threshold is the best one for each row, chosen by the labels.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness.case import BUILD, Array
from harness.datasets import data_path
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

PHOTOS, SEEN_ONCE, LEAST_INDEX = 10, 200, 0.96
VECTORS, MOST_SECONDS, MOST_MEGABYTES = 100_000, 60, 1000


def facespace(*arguments: object) -> Any:
    command = [str(word) for word in (BUILD / "facespace", *arguments, "--json", "--quiet")]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def lfw(parities: set[int]) -> list[Path]:
    folders = sorted(data_path("lfw").glob("*/"))
    people = [sorted(f.iterdir()) for f in folders if zlib.crc32(f.name.encode()) % 2 in parities]
    frequent = [photo for photos in people if len(photos) >= PHOTOS for photo in photos[:PHOTOS]]
    rare = [photos[0] for photos in people if len(photos) < PHOTOS]
    return frequent + [rare[i] for i in np.random.default_rng(0).permutation(len(rare))[:SEEN_ONCE]]


def first_faces(faces: list[Any]) -> Array:
    return np.sort(np.unique([face["input"] for face in faces], return_index=True)[1])


def best_of_peer(vectors: Array, truth: Array) -> float:
    linkage = AgglomerativeClustering(1, metric="cosine", linkage="average", compute_full_tree=True)
    labels, best = np.arange(len(truth)), 0.0
    for step, pair in enumerate(linkage.fit(vectors).children_):
        labels[np.isin(labels, pair)] = len(truth) + step
        best = max(best, adjusted_rand_score(truth, labels))
    return best


def score_photos(photos: list[Path], folder: Path) -> tuple[Array, Array, Array]:
    """The names, clusters and vectors of the labelled faces."""
    faces = facespace("cluster", *photos)["faces"]
    facespace("embed", *photos, "-o", folder / "faces.npy")
    vectors, rows = np.load(folder / "faces.npy"), first_faces(faces)
    assert len(rows) == len(photos) and len(vectors) == len(faces), "a photo was left out"
    names = np.array([Path(face["input"]).parent.name for face in faces])
    return names[rows], np.array([face["cluster"] for face in faces])[rows], vectors[rows]


def album(names: Array, vectors: Array, sizes: list[int]) -> tuple[Array, Array]:
    """LFW has too few photos of anyone, so these are drawn about real people's means, with the
    covariance that real photos have about theirs. People seen once stay as they are."""
    people, codes, counts = np.unique(names, return_inverse=True, return_counts=True)
    means = np.array([vectors[codes == code].mean(axis=0) for code in range(len(people))])
    often = counts[codes] > 1
    covariance = np.cov((vectors - means[codes])[often].T) * PHOTOS / (PHOTOS - 1)
    truth = np.repeat(np.flatnonzero(counts > 1)[: len(sizes)], sizes)
    noise = np.random.default_rng(0).multivariate_normal(0 * means[0], covariance, len(truth))
    return np.append(truth, codes[~often]), np.vstack([means[truth] + noise, vectors[~often]])


def accuracy(folder: Path) -> Iterator[tuple[str, Array, Array, Array]]:
    yield "LFW", *score_photos(lfw({0, 1}), folder)
    names, clusters, vectors = score_photos(lfw({1}), folder)
    yield "LFW, people with an odd CRC-32", names, clusters, vectors
    yield "att_faces", *score_photos(sorted(data_path("att_faces").glob("*/*.pgm")), folder)
    truth, drawn = album(names, vectors, [600, 400, 300, 200, 100])
    turned = drawn @ np.linalg.qr(np.random.default_rng(0).normal(size=2 * drawn.shape[1:]))[0]
    for name, table in ("A drawn album", drawn), ("The same, of an unknown network", turned):
        np.save(folder / "album.npy", table)
        faces = facespace("cluster", folder / "album.npy")["faces"]
        yield name, truth, np.array([face["cluster"] for face in faces]), table


def time_vectors(truth: Array, folder: Path) -> tuple[float, float, float]:
    """Seconds on one thread, peak megabytes and the index."""
    random = np.random.default_rng(0)
    vectors = random.standard_normal((truth.max() + 1, 128), np.float32)[truth]
    vectors += 0.6 * random.standard_normal(vectors.shape, np.float32)
    np.save(folder / "many.npy", vectors)
    command = [f"{BUILD}/facespace", "cluster", f"{folder}/many.npy", "--threads=1", "--json", "-q"]
    done = subprocess.run(["time", "-f", "%U %S %M", *command], check=True, capture_output=True)
    user, system, kilobytes = map(float, done.stderr.split())
    clusters = [face["cluster"] for face in json.loads(done.stdout)["faces"]]
    return user + system, kilobytes * 1024 / 1e6, adjusted_rand_score(truth, clusters)


def print_accuracy(folder: Path) -> bool:
    print("| Faces | Count | People | Clusters | Adjusted Rand index | Peer at its best |")
    print("|---|--:|--:|--:|--:|--:|")
    indices = {}
    for name, truth, clusters, vectors in accuracy(folder):
        indices[name] = adjusted_rand_score(truth, clusters)
        print(
            f"| {name} | {len(truth):,} | {len(set(truth))} | {len(set(clusters))} "
            f"| {indices[name]:.3f} | {best_of_peer(vectors, truth):.3f} |",
            flush=True,
        )
    return bool(indices["LFW"] >= LEAST_INDEX)


def print_speed(folder: Path) -> bool:
    print(f"| {VECTORS:,} generated vectors | Seconds | Peak MB | Adjusted Rand index |")
    print("|---|--:|--:|--:|")
    rows, met = np.random.default_rng(0).permutation(VECTORS), True
    for name, truth in [
        ("Ten of each person", rows // 10),
        ("Half are of one person", np.maximum(rows - VECTORS // 2, -1) // 10 + 1),
    ]:
        seconds, megabytes, index = time_vectors(truth, folder)
        print(f"| {name} | {seconds:.0f} | {megabytes:.0f} | {index:.3f} |", flush=True)
        met = met and seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
    return met


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run --clustering", description=__doc__)
    parser.add_argument("part", choices=["accuracy", "speed"])
    measure = print_accuracy if parser.parse_args().part == "accuracy" else print_speed
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        return 0 if measure(Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
