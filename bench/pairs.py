"""`facespace compare` with no options on the listed pairs of Labeled Faces in the Wild.

The population and the threshold were fitted to the people whose name has an even CRC-32, so the
pairs of the others get a row of their own. A pair without an answer counts as wrong.
"""

import json
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
from harness.case import BUILD, Array
from harness.datasets import data_path

LEAST_RIGHT, LEAST_AT_BEST = 0.987, 0.991


def listed_pairs() -> list[tuple[Path, Path]]:
    """A line is a name and two photos' numbers, or two names with a number each."""
    folder, pairs = data_path("lfw").resolve(), []
    for line in data_path("lfw_pairs.txt").read_text().splitlines()[1:]:
        words = line.split()
        one, first, other, second = words if len(words) == 4 else [*words[:2], words[0], words[2]]
        pairs.append(
            (
                folder / one / f"{one}_{int(first):04}.jpg",
                folder / other / f"{other}_{int(second):04}.jpg",
            )
        )
    return pairs


def right_at_best_threshold(scores: Array, truth: Array) -> float:
    answered = ~np.isnan(scores)
    right = (np.sum(answered & ((scores >= cut) == truth)) for cut in scores[answered])
    return float(max(right) / len(truth))


def main() -> bool:
    pairs = listed_pairs()
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        file.writelines(f"{first}\t{second}\n" for first, second in pairs)
        file.flush()
        command = [str(BUILD / "facespace"), "compare", "--pairs", file.name, "--json", "--quiet"]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    same = np.array([pair["same"] for pair in result["pairs"]], dtype=float)
    scores = np.array([pair["score"] for pair in result["pairs"]], dtype=float)
    truth = np.array([first.parent == second.parent for first, second in pairs])
    unseen = np.array(
        [all(zlib.crc32(photo.parent.name.encode()) % 2 for photo in pair) for pair in pairs]
    )

    print("| People | Pairs | Right | At the best threshold | False accepts | False rejects |")
    print("|---|---:|---:|---:|---:|---:|")
    for people, rows in {"All": np.ones_like(unseen), "Not fitted to": unseen}.items():
        shares = [
            np.mean(same[rows] == truth[rows]),
            right_at_best_threshold(scores[rows], truth[rows]),
            np.mean(same[rows & ~truth] == 1),
            np.mean(same[rows & truth] != 1),
        ]
        print(f"| {people} | {rows.sum()} |", " | ".join(f"{x:.2%}" for x in shares), "|")
    right, best = np.mean(same == truth), right_at_best_threshold(scores, truth)
    return bool(right >= LEAST_RIGHT and best >= LEAST_AT_BEST)


if __name__ == "__main__":
    sys.exit(0 if main() else "Short of the goal")
