"""Frames a second and memory of `predict MODEL -` on 640x480 frames with one face, beside dlib.

Usage: bench/run --stream [FRAMES]

A rate is frames per second of CPU time on one thread, without the start of the process.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from harness.case import BUILD
from harness.datasets import data_path

PEOPLE, ENROLLED, DISTINCT_FRAMES = 20, 2, 20
WARM_UP, SHORT_RUN = 100, 300
LEAST_RATE, LEAST_RATIO, MOST_GROWTH_MB = 30, 4, 2
DLIB = [os.environ.get("FACESPACE_PEER_DLIB", ""), str(Path(__file__).with_name("dlib_peer.py"))]


def make_photos(work: Path) -> str:
    """A gallery, and frames in which a further photo of its first person moves. Gives the name."""
    people = (sorted(folder.iterdir()) for folder in sorted(data_path("lfw").glob("*/")))
    chosen = [photos for photos in people if len(photos) > ENROLLED][:PEOPLE]
    for photos in chosen:
        folder = work / "known" / photos[0].parent.name
        folder.mkdir(parents=True)
        for photo in photos[:ENROLLED]:
            shutil.copy(photo, folder)
    face = cv2.resize(np.asarray(cv2.imread(str(chosen[0][ENROLLED]))), (400, 400))
    for kind in "ppm", "jpg":
        (work / kind / "frames").mkdir(parents=True)
        for number in range(DISTINCT_FRAMES):
            frame = np.random.default_rng(number).integers(120, 136, (480, 640, 3), np.uint8)
            frame[40:440, 10 * number : 10 * number + 400] = face
            cv2.imwrite(str(work / kind / "frames" / f"{number:02}.{kind}"), frame)
    return chosen[0][0].parent.name


def usage_of(pid: int) -> tuple[float, float]:
    """CPU seconds so far, and the most megabytes resident."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024


def ours(model: Path, folder: Path, count: int, name: str) -> tuple[float, float, float]:
    """The rate, and the memory after the warm-up and at the end. Each frame awaits its answer."""
    frames = [path.read_bytes() for path in sorted(folder.glob("*/*"))]
    command = [str(BUILD / "facespace"), "predict", str(model), "-", "--threads=1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        for number in range(count):
            if number == WARM_UP:
                began, early_memory = usage_of(process.pid)
            process.stdin.write(frames[number % len(frames)])
            process.stdin.flush()
            faces = json.loads(process.stdout.readline())["predictions"]
            assert [face["label"] for face in faces] == [name], faces
        ended, memory = usage_of(process.pid)
        process.stdin.close()
        assert process.wait() == 0
    return (count - WARM_UP) / (ended - began), early_memory, memory


def dlib_seconds(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = ["env", "OPENBLAS_NUM_THREADS=1", *DLIB, *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def dlib_rate(work: Path) -> float:
    """At its quickest: the frames are not doubled in size, as `face_recognition` would do."""
    gallery, frames = work / "people.npz", work / "jpg"
    dlib_seconds("train", work / "known", gallery)
    one = dlib_seconds("predict", frames / "frames" / "00.jpg", gallery, 0)
    return (DISTINCT_FRAMES - 1) / (dlib_seconds("predict", frames, gallery, 0) - one)


def main(work: Path, count: int) -> bool:
    name, model = make_photos(work), work / "people.fsp"
    train = [str(BUILD / "facespace"), "train", str(work / "known"), "-o", str(model), "--quiet"]
    subprocess.run([*train, "--embedder=dlib"], check=True, stdout=subprocess.DEVNULL)
    theirs, met = dlib_rate(work) if DLIB[0] else np.nan, True
    print(f"| Format | Frames | Frames a second | dlib | Memory after {WARM_UP} | At the end |")
    print("|---|---|---|---|---|---|")
    for kind, frames in ("jpg", SHORT_RUN), ("ppm", max(count, SHORT_RUN)):
        rate, early, late = ours(model, work / kind, frames, name)
        print(
            f"| {kind} | {frames:,} | {rate:.0f} | {theirs:.1f} | {early:.1f} MB | {late:.1f} MB |"
        )
        met &= (
            rate >= LEAST_RATE or rate >= LEAST_RATIO * theirs
        ) and late - early < MOST_GROWTH_MB
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        met = main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
    sys.exit(0 if met else "a target is missed")
