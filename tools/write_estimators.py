"""Writes the estimators' classes from the installed library's stage tables.

After changing a stage, install the package and run: python tools/write_estimators.py
"""

import json
import textwrap
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import facespace

MODULE = Path(__file__).resolve().parents[1] / "python/facespace/estimators/_generated.py"
WIDTH = 96  # of a line in a class, without its indent

# What the tables do not say. Any other stage's name is an abbreviation, and goes in capitals.
WORDS = {
    "concat", "impute", "unit", "standardize", "discretize", "resize", "illumination", "mirror",
    "shift", "haar", "ridge", "fisher_score", "wrapper", "naive_bayes", "logistic", "tree",
    "forest", "vote", "embed", "gallery", "normalize_total", "tfidf",
    "variance_threshold", "multinomial_bayes", "boost", "blend", "calibrate",
}  # fmt: skip
SPELLINGS = {"adaboost": "AdaBoost", "log1p": "Log1p"}
RANDOM = {"tree", "adaboost", "boost", "forest", "mlp"}
NEED_NETWORKS = {"embed"}  # so they get no trial fit
TAKE_IMAGES = {"gallery"}  # and tables too
TAKE_LABELS = {"lpp", "concat"}  # but do without

# The classes of _attributes.py that give a stage what its counterpart in scikit-learn has.
OFFERS = {
    "standardize": ["Scaler"],
    "log1p": ["Invertible"],
    "pca": ["PrincipalAxes"],
    "lda": ["Discriminant"],
    "ridge": ["Regression"],
    "lddr": ["Regression"],
    "slda": ["Regression"],
    "logistic": ["Margins", "Linear"],
    "svm": ["Margins", "Linear"],
    "tree": ["Importances"],
    "forest": ["Importances"],
    "adaboost": ["Margins", "Importances"],
    "boost": ["Margins", "Importances"],
    "blend": ["Importances"],
    "calibrate": ["Importances"],
}

# The fitted values that are documented, wherever a stage has them.
ATTRIBUTES = {
    "mean": "The point that is subtracted from each sample",
    "components": "The weights: a row for each output, a column for each feature",
    "offsets": "What is added to each class's score before the softmax",
    "variances": "The variance along each component",
    "explained": "The share of the variance that the components hold",
    "indices": "The features that were kept, best first if the stage ranks them",
    "scores": "Each feature's score, in the input's order; NaN if it was not scored",
    "importances": "How much each feature lowers the impurity; also `feature_importances_`",
    "oob_accuracy": "The accuracy on samples that a tree was not grown on; also `oob_score_`",
    "votes": "The weight of each tree",
    "fill": "What stands in for each feature's missing values; also `statistics_`",
    "edges": "The boundaries between each feature's bins",
    "total": "What each sample is scaled to sum to",
    "idf": "Each feature's inverse document frequency",
    "mu": "The penalty that was used, in the data's units",
    "objective": "The value of the objective at the solution",
    "gap": "The relative duality gap that was reached",
    "iterations": "The iterations that the solver took; also `n_iter_`",
    "inner_accuracy": "The cross-validated accuracy of the chosen subset, which is optimistic",
}

HEAD = '''"""Written by tools/write_estimators.py from the stage tables. Do not edit."""

from collections.abc import Sequence
from typing import Literal

from .._arrays import Array
from ._attributes import (
    Discriminant,
    Importances,
    Invertible,
    Linear,
    Margins,
    PrincipalAxes,
    Regression,
    Scaler,
)
from ._base import Classifier, Ranking, Selector, Transformer, Weighted
from ._inputs import ClassWeight, Seed
from ._pipelines import Augmented
'''


@dataclass(frozen=True)
class Entry:
    """A parameter or attribute. A parameter without a default is required."""

    name: str
    annotation: str
    kind: str
    help: str
    default: str | None = None


PIPELINE = Entry(
    "pipeline", "str", "str", 'The stages that follow, to a classifier: ``"sift | lda | knn"``'
)
MEMBERS = {
    "one": Entry("member", "str", "str", 'The pipeline that scores a subset, such as ``"knn"``'),
    "many": Entry("members", "Sequence[str]", "list of str", "The pipelines, each as its text"),
}
SHAPE = Entry(
    "shape",
    "tuple[int, int] | None",
    "(int, int), optional",
    "Height and width of the images, if `X` has each in a row and is not n × height × width",
    "None",
)
CLASS_WEIGHT = Entry(
    "class_weight",
    "ClassWeight",
    '"balanced" or dict, optional',
    "Gives every class the same sum of weights, or each its own factor",
    "None",
)
RANDOM_STATE = Entry(
    "random_state",
    "Seed",
    "int, RandomState or None, default=0",
    "Seed of every random choice; None draws one from NumPy",
    "0",
)
N_JOBS = Entry(
    "n_jobs",
    "int | None",
    "int, optional",
    "Number of threads; by default one for each core",
    "None",
)
MODEL = Entry(
    "model_", "Model", "Model", "The fitted stage, which can save a file that the command reads"
)
CLASSES = Entry("classes_", "Array", "ndarray", "The classes, sorted")
RANKING = Entry(
    "ranking_", "Array", "ndarray", "Each feature's rank from 1; those not kept share the last"
)


def class_name(stage: str) -> str:
    return SPELLINGS.get(stage, stage.title().replace("_", "") if stage in WORDS else stage.upper())


def bounds(table: dict[str, Any]) -> str:
    low = f"{'Above' if table['above_min'] else 'At least'} {table['min']:g}"
    return f"{low} and at most {table['max']:g}" if table["max"] is not None else low


def parameter(table: dict[str, Any]) -> Entry:
    default, sentences = table["default"], [table["help"]]
    if table["type"] == "choice":
        choices = ", ".join(map(json.dumps, table["choices"]))
        annotation, kind, default = f"Literal[{choices}]", f"{{{choices}}}", json.dumps(default)
    elif table["type"] == "flag":
        annotation, kind, default = "bool", "bool", default.title()
    else:
        annotation = kind = "int" if table["type"] == "count" else "float"
        sentences.append(bounds(table))
    if others := " or ".join(f"`{other}`" for other in table["excludes"]):
        # Its default applies only if no other is given, so the library fills it in.
        sentences.append(
            f"Not with {others}" + (f"; {default} if none is given" if default else "")
        )
        default = None
    if default is None:
        annotation, kind, default = f"{annotation} | None", f"{kind}, optional", "None"
    else:
        kind = f"{kind}, default={default}"
    return Entry(table["name"], annotation, kind, ". ".join(sentences), default)


def classifies(stage: dict[str, Any]) -> bool:
    adds_rows: bool = stage["capabilities"]["adds_rows"]
    return adds_rows or stage["role"] == "classify" or stage["name"] == "lda"


def parameters(stage: dict[str, Any]) -> list[Entry]:
    can = stage["capabilities"]
    nests = can["adds_rows"] or can["members"] != "none"
    entries = [PIPELINE] if can["adds_rows"] else [MEMBERS[can["members"]]] if nests else []
    entries += map(parameter, stage["parameters"])
    if can["needs_images"] or can["members"] == "many" or stage["name"] in TAKE_IMAGES:
        entries.append(SHAPE)
    if classifies(stage) and (can["takes_weights"] or nests):
        entries.append(CLASS_WEIGHT)
    if nests or stage["name"] in RANDOM:
        entries.append(RANDOM_STATE)
    return [*entries, N_JOBS]


def learnt(stage: dict[str, Any]) -> list[Entry]:
    """The documented values that the stage has after a trial fit."""
    nests = stage["capabilities"]["members"] != "none"
    if (nests and stage["role"] != "select") or stage["name"] in NEED_NETWORKS:
        return []
    text = stage["name"] + ("([knn], k=1)" if nests else "")
    labels = np.arange(30) % 3
    side = 32 if stage["capabilities"]["needs_images"] else 3
    images = np.random.default_rng(0).random((30, side, side)) + labels[:, None, None]
    with warnings.catch_warnings(action="ignore"):
        arrays = facespace.fit(text, images, labels).arrays(0)
    return [
        Entry(
            f"{name}_", *(("Array", "ndarray") if np.ndim(arrays[name]) else ("float",) * 2), help
        )
        for name, help in ATTRIBUTES.items()
        if name in arrays
    ]


def bases(stage: dict[str, Any], ranks: bool) -> list[str]:
    if stage["capabilities"]["adds_rows"]:
        return ["Augmented"]
    weighted = ["Weighted"] if stage["capabilities"]["takes_weights"] else []
    otherwise = ["Ranking", "Transformer"] if ranks else ["Transformer"]
    by_role = {"classify": ["Classifier"], "select": ["Selector"]}
    return OFFERS.get(stage["name"], []) + by_role.get(stage["role"], otherwise) + weighted


def capabilities(stage: dict[str, Any]) -> list[str]:
    names = [name for name, value in stage["capabilities"].items() if value is True]
    if stage["capabilities"]["adds_rows"]:
        names.append("needs_labels")
    return [*names, "takes_labels"] if stage["name"] in TAKE_LABELS else names


def section(title: str, entries: list[Entry]) -> list[str]:
    lines = ["", title, "-" * len(title)]
    for entry in entries:
        lines.append(f"{entry.name} : {entry.kind}")
        lines += textwrap.wrap(
            f"{entry.help}.", WIDTH, initial_indent="    ", subsequent_indent="    "
        )
    return lines


def constructor(entries: list[Entry]) -> list[str]:
    required = [f"{each.name}: {each.annotation}" for each in entries if not each.default]
    named = [f"{each.name}: {each.annotation} = {each.default}" for each in entries if each.default]
    return [
        "def __init__(",
        *(f"    {argument}," for argument in ["self", *required, "*", *named]),
        ") -> None:",
        *(f"    self.{each.name} = {each.name}" for each in entries),
    ]


def assignment(target: str, names: list[str]) -> str:
    """Of a tuple, laid out as the formatter would."""
    line = f"{target} = {tuple(names)}".replace("'", '"')
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{target} = (", *(f'    "{name}",' for name in names), ")"])


def estimator(stage: dict[str, Any]) -> str:
    given, fitted = parameters(stage), learnt(stage)
    ranks = any(entry.name == "indices_" for entry in fitted)
    parents = bases(stage, ranks)
    attributes = [MODEL, *[CLASSES] * classifies(stage), *fitted, *[RANKING] * ranks]
    body = [
        f'"""{stage["summary"]}.',
        *section("Parameters", given),
        *section("Attributes", attributes),
        '"""',
        "",
        f'_stage = "{stage["name"]}"',
        assignment("_parameters", [table["name"] for table in stage["parameters"]]),
        assignment("_capabilities", capabilities(stage)),
        *(f"{entry.name}: {entry.annotation}" for entry in fitted),
        "",
        *constructor(given),
    ]
    heading = f"class {class_name(stage['name'])}({', '.join(parents)}):\n"
    return heading + textwrap.indent("\n".join(body), "    ") + "\n"


def module() -> str:
    stages = facespace.stages()["stages"]
    names = "".join(f'    "{class_name(stage["name"])}",\n' for stage in stages)
    head = f"{HEAD}\n__all__ = [  # noqa: RUF022\n{names}]\n"
    return "\n\n".join([head, *map(estimator, stages)])


if __name__ == "__main__":
    MODULE.write_text(module(), encoding="utf-8")
