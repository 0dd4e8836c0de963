"""Whole commands, loading included."""

from typing import Any

import numpy as np
from harness.case import Arrays, Case, Check, Group
from harness.commands import facespace_command
from harness.datasets import data_path

BASELINE = "unit | knn(k=1)"
SEARCHED_LDDR = "unit | lddr(mu={0.01,0.05,0.1,0.2,0.5}) | knn(k=1)"
PIPELINES = ["-p", BASELINE, "-p", SEARCHED_LDDR]


def accuracies(output: Any) -> Arrays:
    return {"accuracy": np.array([result["accuracy"]["mean"] for result in output["results"]])}


GROUP = Group.COMMANDS
CASES = [
    Case(
        "`train`, CroppedYale at 168×192",
        lambda: {"path": np.array(str(data_path("CroppedYale")))},
        facespace_command(
            ["train", "{path}", "-o", "model.fsp", "--exclude", "*Ambient*", "--exclude", "*.bad"],
            lambda output: {"samples": np.array(output["samples"])},
        ),
        [],
        [Check("miscount of faces", 0, lambda data, ours, _: abs(int(ours["samples"]) - 2414))],
    ),
    Case(
        "`evaluate`, Yale B 30 per person, 20 splits, 1-NN and LDDR with 5 μ",
        lambda: {"path": np.array(str(data_path("YaleB_32x32.mat")))},
        facespace_command(
            ["evaluate", "{path}", "--split", "per-class:30", "--repeats", "20", *PIPELINES],
            accuracies,
        ),
        [],
        [
            Check(
                "1-NN's distance from 77.4%",
                0.015,
                lambda data, ours, _: abs(ours["accuracy"][0] - 0.774),
            ),
            Check("LDDR's error rate", 0.02, lambda data, ours, _: 1 - ours["accuracy"][1]),
        ],
    ),
]
