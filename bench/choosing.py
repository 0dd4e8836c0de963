"""Held-out accuracy of common pipelines on tables and faces: the table in docs/choosing.md."""

import json
import subprocess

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


def table_row(pipeline: str | None) -> str:
    accuracies, seconds = zip(*(measure(pipeline, *how) for how in SETS.values()), strict=True)
    name = "`" + pipeline.replace("|", r"\|") + "`" if pipeline else "The default"
    cells = [name, *(f"{100 * accuracy:.1f}" for accuracy in accuracies), f"{max(seconds):.2f}"]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    print(f"| Pipeline | {' | '.join(SETS)} | Slowest fit, s |\n|---|{'--:|' * (len(SETS) + 1)}")
    for row in map(table_row, PIPELINES):
        print(row, flush=True)
