"""Held-out accuracy of common pipelines on tables and faces. choosing.csv holds the output.

Every stage is refitted in each trial, and no parameter is tuned. The split is 5 folds unless SETS
says otherwise. colon and ALLAML have so few samples that one is worth 1.5 points. The times in
choosing.csv are from one thread of a busy machine, and its empty cells are runs that were stopped
for taking too long.
"""

import csv
import json
import subprocess
import sys

from harness.case import BUILD
from harness.datasets import data_path

FACES = ("--shape", "32x32", "--split", "per-class:5", "--repeats", "3")
SETS = {
    "colon": ("tables/colon.mat", "--repeats", "5"),
    "ALLAML": ("tables/ALLAML.mat", "--repeats", "5"),
    "BASEHOCK": ("tables/BASEHOCK.mat",),
    "madelon": ("tables/madelon.mat",),
    "Isolet": ("tables/Isolet.mat",),
    "ORL": ("ORL_32x32.mat", *FACES),
    "Yale B": ("YaleB_32x32.mat", *FACES),
}
PIPELINES = (
    None,
    "standardize | knn(k=5)",
    "standardize | lda | knn",
    "standardize | lddr | knn",
    "standardize | logistic",
    "standardize | svm(kernel=linear)",
    "standardize | svm",
    "standardize | mlp",
    "forest",
    "adaboost",
    "naive_bayes",
    "jmi(k=20) | standardize | knn(k=5)",
    "fisher_score(k=20) | standardize | knn(k=5)",
)


def measure(pipeline: str | None, path: str, *options: str) -> tuple[float, float]:
    """The mean accuracy, and the seconds that one fit takes."""
    command = [str(BUILD / "facespace"), "evaluate", str(data_path(path)), *options]
    command += ["--json", "--quiet", *(["-p", pipeline] if pipeline else [])]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    result = json.loads(output)["results"][0]
    return result["accuracy"]["mean"], result["fit_seconds"]


def table_row(pipeline: str | None) -> list[str]:
    accuracies, seconds = zip(*(measure(pipeline, *how) for how in SETS.values()), strict=True)
    percentages = [f"{100 * accuracy:.1f}" for accuracy in accuracies]
    return [pipeline or "The default", *percentages, f"{max(seconds):.2f}"]


if __name__ == "__main__":
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["Pipeline", *SETS, "Slowest fit (s)"])
    for row in map(table_row, PIPELINES):
        table.writerow(row)
        sys.stdout.flush()
