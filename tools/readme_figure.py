"""Takes the README's figure from a report on the wine data that comes with scikit-learn.

Usage: readme_figure.py, with `facespace` on the path.
"""

import re
import subprocess
import tempfile
from pathlib import Path

from sklearn.datasets import load_wine

FIGURE = Path(__file__).resolve().parents[1] / "docs/figures/projection.svg"
PIPELINE = "standardize | lddr(features=5) | knn"
CAPTION = "first two output dimensions"


def make_report(folder: Path) -> str:
    wines, cultivars = load_wine(return_X_y=True, as_frame=True)
    wines["class"] = [f"cultivar {cultivar + 1}" for cultivar in cultivars]
    wines.to_csv(folder / "wine.csv", index=False)
    command = ["facespace", "train", "wine.csv", "-p", PIPELINE, "-o", "wine.fsp"]
    subprocess.run([*command, "--report", "wine.html"], cwd=folder, check=True)
    return (folder / "wine.html").read_text()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report = make_report(Path(scratch))
    figures = re.findall(r"(<svg.*?</svg>)(.*?)</figcaption>", report, re.S)
    (svg,) = (svg for svg, caption in figures if CAPTION in caption)
    FIGURE.write_text(svg + "\n")
