"""Fits every iterative solver with its defaults, raw and standardized, to every table in
$FACESPACE_DATA. Lists the fits that do not converge, fail or run out of time. Solvers that
need dense data skip the one table that is too large for that."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

COMMAND = Path(__file__).parent.parent / "build" / "facespace"
UNCONVERGED = re.compile("did not converge|stopped before|still falling")
SOLVERS = [
    "logistic",
    "logistic(l1_ratio=0.5)",
    "svm(kernel=linear)",
    "svm",
    "mlp",
    "lddr | knn",
    "slda | knn",
    "ldfs | knn",
]
# Paths are relative to $FACESPACE_DATA. GSE781 has only one class.
STUDIES = [
    "studies/airway_scaledcounts.csv --labels studies/airway_metadata.csv --label dex",
    "studies/credit.g.arff",
    "studies/lending.csv.gz",
    "studies/pbmc68k_reduced.h5ad --label bulk_labels",
    "studies/stem.csv --label celltype",
    "studies/tcga.xlsx --label subtype",
    "studies/titanic.csv --label Survived",
    "studies/tweets.svm.gz",
    "studies/vac18.tsv --labels studies/vac18_sheet.csv --label stim",
]
# These would make the words of the tweets dense, which takes 12 GB.
TOO_LARGE = set(product(["svm", "mlp", "ldfs | knn"], ["studies/tweets.svm.gz"]))


def trouble(data: Path, table: str, pipeline: str, seconds: int) -> str:
    """Empty if the fit converges."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.fsp"
        fit = subprocess.run(
            [COMMAND, "train", *table.split(), "-p", pipeline, "-o", model, "--threads", "1"],
            cwd=data,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        )
    if fit.returncode < 0:
        return f"ended by signal {-fit.returncode}, with a limit of {seconds} s"
    lines = (fit.stdout + fit.stderr).splitlines()
    return " ".join(line for line in lines if fit.returncode or UNCONVERGED.search(line))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvers", nargs="*", default=SOLVERS, help="pipelines to try instead")
    parser.add_argument("--seconds", type=int, default=60, help="processor time for each fit")
    parser.add_argument("--only", default="", help="a part of the tables' paths")
    options = parser.parse_args()
    data = Path(os.environ["FACESPACE_DATA"])
    files = [*data.glob("suite/*.npz"), *data.glob("tables/*.mat"), *data.glob("*32.mat")]
    tables = sorted(str(file.relative_to(data)) for file in files) + STUDIES
    tables = [table for table in tables if options.only in table]
    fits = list(product(options.solvers, tables, ["", "standardize | "]))
    fits = [fit for fit in fits if fit[:2] not in TOO_LARGE]
    troubled = 0
    for solver, table, before in fits:
        gaps = "impute | " if table in STUDIES else ""
        if found := trouble(data, table, gaps + before + solver, options.seconds):
            troubled += 1
            print(f"{table.split()[0]}, {before}{solver}: {found}", flush=True)
    print(f"{len(fits) - troubled} of {len(fits)} fits converged")
    return troubled > 0


if __name__ == "__main__":
    sys.exit(main())
