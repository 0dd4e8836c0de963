#!/usr/bin/env python3
"""Writes the manual's reference pages from the code, or with --check shows where they are stale."""

import argparse
import csv
import difflib
import json
import math
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
ROLES = ("prepare", "project", "select", "classify")
SECTION = re.compile(r"^/\* ---- (.+) ---- \*/$", re.M)

# Files under src whose head comments go on from that of a stage's own file.
FURTHER_HEADS = {
    "discretize": ["methods/prepare/bin_edges.c"],
    "wrapper": ["methods/select/wrapper_ordered.c", "methods/select/wrapper_random.c"],
    "naive_bayes": [
        "methods/classify/naive_bayes_gaussian.c",
        "methods/classify/naive_bayes_counts.c",
        "methods/classify/naive_bayes_levels.c",
    ],
    "tree": ["methods/classify/trees/grower.c"],
    "boost": ["methods/classify/boost/rounds.c", "methods/classify/boost/newton_tree.c"],
    "mlp": ["methods/classify/mlp/train.c"],
    "gallery": [
        "face/gallery/gallery.h",
        "face/gallery/space.h",
        "face/gallery/population.h",
        "face/gallery/whitening.h",
        "face/gallery/trials.h",
        "face/gallery/threshold.h",
    ],
    "blend": ["methods/classify/blend/held_out.h", "methods/classify/blend/calibration.h"],
}
TOPICS = {
    "Categories": ["data/categories.h", "data/one_hot.h"],
    "Units": ["methods/project/units.h"],
    "Ties": ["methods/select/ties.h"],
    "Clustering": ["face/cluster/linkage.h", "face/cluster/reference.h"],
}

Blocks = Iterator[str]  # of Markdown, with a blank line between them
Stage = dict[str, Any]


def output_of(command: Path, *arguments: str) -> str:
    return subprocess.check_output([command, *arguments], text=True)


def code(text: str) -> str:
    return f"`{text}`"


def fenced(text: str, language: str = "text") -> str:
    return f"```{language}\n{text.strip(chr(10))}\n```"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def links(names: Iterable[str], page: str = "") -> str:
    return ", ".join(f"[{name}]({page}#{name})" for name in names)


def prose(text: str) -> str:
    """Plain text as Markdown. Formulas keep the characters that would be read as markup."""
    return re.sub(r"`[^`]*`|([*<]|(?<!\w)_)", lambda m: "\\" + m[1] if m[1] else m[0], text)


def comment(text: str) -> Blocks:
    """A C comment's paragraphs. Indented lines are formulas or tables, and keep their layout."""
    text = re.sub(r"^(/\*| \*) ?", "", text.removesuffix("*/").rstrip(), flags=re.M)
    for indented, plain in re.findall(r"((?:^ +\S.*\n?)+)|((?:^\S.*\n?)+)", text, re.M):
        yield fenced(indented) if indented else prose(plain.strip())


def head(path: Path) -> Blocks:
    if found := re.match(r"/\*.*?\*/", path.read_text(), re.S):
        yield from comment(found[0])


def heads(paths: Sequence[Path]) -> Blocks:
    for path in paths:
        if blocks := list(head(path)):
            yield f"From [{path.name}](../{path.relative_to(ROOT)}):"
            yield from blocks


def sections(source: str) -> Iterator[tuple[str, str]]:
    parts = SECTION.split(source)
    return zip(parts[1::2], parts[2::2], strict=True)


def command_page(command: Path) -> Blocks:
    yield "# The command"
    yield (
        "[Images](images.md) and [tables](tables.md) describe the input, and [Output for scripts]"
        "(json.md) the JSON and the exit status. [Options](#options) are explained at the end."
    )
    summaries = dict(re.findall(r"^  (\w+)  +([A-Z].*)", output_of(command, "--help"), re.M))
    yield table(["Command", "Purpose"], ([links([name]), s] for name, s in summaries.items()))
    meanings = {}
    for name in summaries:
        usage, details, options, examples = output_of(command, name, "--help").split("\n\n")
        found = re.findall(r"^  (-\w|  )  (--\S+)( \S+)?  +(.*)", options, re.M)
        for letter, option, value, meaning in found:
            spellings = ", ".join(code(s) for s in (letter, option + value) if s.strip())
            meanings[option] = [spellings, prose(meaning)]
        yield f"## {name}"
        yield fenced(usage.removeprefix("Usage: "))
        yield from comment(details)
        yield "Options: " + ", ".join(code(option) for _, option, _, _ in found) + "."
        yield fenced(re.sub(r"^  ", "", examples.removeprefix("Examples:"), flags=re.M))
    yield "## Options"
    yield table(["Option", "Meaning"], (meanings[option] for option in sorted(meanings)))


def c_page() -> Blocks:
    header = ROOT / "include/facespace.h"
    source = header.read_text()
    source = source[source.index("typedef enum") : source.rindex("#ifdef __cplusplus")]
    yield "# C reference"
    yield "[Using facespace from C](c-api.md) has a whole program, and the rules in short."
    yield from head(header)
    for title, body in sections("/* ---- Basics ---- */\n" + source):
        yield f"## {title}"
        # A comment at the margin describes the declarations up to the next one, or a blank line.
        for about, declared in re.findall(r"^(/\*(?s:.*?)\*/\n)?((?:(?!/\*).+\n)+)", body, re.M):
            named = re.findall(r"^FSP_API [^(]*?(fsp_\w+)\(|^(?:} |typedef ).*?(fsp_\w+)(?:;|\)\()",
                               declared, re.M)  # fmt: skip
            names = [function or type_name for function, type_name in named]
            yield "### " + ", ".join(names or re.findall(r"#define (\w+)", declared))
            yield fenced(without_attributes(declared), "h")
            yield from comment(about.rstrip())


def without_attributes(declarations: str) -> str:
    """Drops the macros before each function, and keeps its further lines aligned."""

    def shorten(function: re.Match[str]) -> str:
        return function[2].replace("\n" + " " * len(function[1]), "\n")

    return re.sub(r"^(FSP_API (?:FSP_MUST_USE )?)([^;]*;)", shorten, declarations, flags=re.M)


def limits_page() -> Blocks:
    header = ROOT / "src/base/limits.h"
    values: dict[str, float] = {}
    yield "# Limits"
    yield from head(header)
    for title, body in sections(header.read_text()):
        rows = []
        for what, name, product in re.findall(r"^/\* (.+) \*/\n#define (\w+) (.+)", body, re.M):
            factors = re.findall(r"\w+", product)
            value = values[name] = math.prod(values.get(f) or float(f.rstrip("U")) for f in factors)
            rows.append([prose(what), f"{value:,.0f}" if value < 1e15 else f"{value:g}"])
        yield f"## {title}"
        yield table(["What", "At most"], rows)
    yield "## Memory"
    yield from head(ROOT / "src/base/memory.h")


def parameter_row(parameter: dict[str, Any]) -> list[str]:
    if parameter.get("choices"):
        values = ", ".join(map(code, parameter["choices"]))
    else:
        kinds = {"count": "whole number", "real": "number", "flag": "`true`, `false`"}
        values = kinds.get(parameter["type"], parameter["type"])
        if parameter.get("min") is not None:
            values += f" {'above' if parameter['above_min'] else 'from'} {parameter['min']:.10g}"
        if parameter.get("max") is not None:
            values += f" up to {parameter['max']:.10g}"
    meaning = parameter["help"]
    if parameter["excludes"]:
        meaning += ". Not with " + " or ".join(map(code, parameter["excludes"]))
    default = code(parameter["default"]) if parameter.get("default") else ""
    return [code(parameter["name"]), values, default, meaning]


def stages_page(stages: list[Stage]) -> Blocks:
    yield "# Stages"
    yield (
        "Join stages with `|` and set parameters in parentheses, as in `pca(components=40) | "
        "knn(k=3)`. [Pipelines](pipelines.md) has the whole language."
    )
    by_role = ([role, links(s["name"] for s in stages if s["role"] == role)] for role in ROLES)
    yield table(["Role", "Stages"], by_role)
    anchors = {name: "-".join(names) for names in stage_files(stages).values() for name in names}
    for stage in stages:
        yield f"## {stage['name']}"
        summary = re.sub(r": (\w+\(\[.*)", r": `\1`", stage["summary"])
        yield f"{summary}. [Definition](methods.md#{anchors[stage['name']]})."
        if stage["parameters"]:
            header = ["Parameter", "Values", "Default", "Meaning"]
            yield table(header, map(parameter_row, stage["parameters"]))


def stage_files(stages: list[Stage]) -> dict[Path, list[str]]:
    """The files that define the stages, in the stages' order, each with its stages' names."""
    homes = {}
    for path in [*ROOT.glob("src/methods/**/*.c"), *ROOT.glob("src/face/**/*.c")]:
        # A family of stages is defined by a macro, whose first argument is the name.
        for whole, in_family in re.findall(
            r"^const fsp_stage (\w+)_stage\b|^[A-Z_]+\(\s*(\w+),", path.read_text(), re.M
        ):
            homes[whole or in_family] = path
    files = defaultdict(list)
    for stage in stages:
        files[homes[stage["name"]]].append(stage["name"])
    return files


def methods_page(stages: list[Stage]) -> Blocks:
    yield "# Methods"
    yield (
        "There are n samples, d features and c classes, and X' is the transpose of X. A stage's "
        '"state" is the arrays that its [model](model-format.md) holds. [Stages](stages.md) '
        "lists the parameters."
    )
    for path, names in stage_files(stages).items():
        yield "## " + ", ".join(names)
        yield from heads([path, *(ROOT / "src" / p for p in FURTHER_HEADS.get(names[0], []))])
    for title, paths in TOPICS.items():
        yield f"## {title}"
        yield from heads([ROOT / "src" / path for path in paths])
    yield "## Weights"
    weighted = (stage["name"] for stage in stages if stage["capabilities"]["takes_weights"])
    yield f"These stages take the weights of `--weight`: {links(weighted, 'stages.md')}."
    yield (
        "The other stages that prepare count each row once, and the rest warn. "
        "`--class-weight balanced` multiplies the weights of each fit's training rows so that "
        "every class has the same sum."
    )


def paper_tables_page() -> Blocks:
    yield "# The papers' tables"
    yield (
        "Accuracy in percent. [Reproducing the two papers](reproduction.md) has the commands, and "
        "says why the figures differ."
    )
    results: dict[str, dict[str, dict[str, dict[str, str]]]] = {}
    for cell in csv.DictReader((ROOT / "bench/papers.csv").read_text().splitlines()):
        columns = results.setdefault(cell["experiment"], {})
        columns.setdefault(cell["column"], {})[cell["row"]] = cell
    for name, columns in results.items():
        experiment = json.loads((ROOT / f"experiments/{name}.json").read_text())
        yield f"## {name}"
        yield f"{experiment['title']}. Each figure is the mean of {experiment['repeats']} trials."
        if any("published" in row for row in experiment["rows"]):
            for place, column in enumerate(experiment["columns"]):
                yield beside_published(experiment, place, columns[column["name"]])
        else:
            rows = (row["name"] for row in experiment["rows"])
            yield table(
                ["", *columns],
                ([row, *(c[row]["accuracy"] if row in c else "" for c in columns.values())]
                 for row in rows),
            )  # fmt: skip


def beside_published(
    experiment: dict[str, Any], place: int, cells: dict[str, dict[str, str]]
) -> str:
    """One column of an experiment, as a table with a column for each figure."""
    if experiment.get("best_on_test"):
        ours = {"best_on_test": "Best on test", "spread": "± deviation"}
        ours["accuracy"] = "Chosen in training"
    else:
        ours = {"accuracy": "Ours", "spread": "± 95% interval"}
    rows = []
    for row in experiment["rows"]:
        if cell := cells.get(row["name"]):
            published = row["published"][place] if "published" in row else None
            theirs = f"{100 * published[0]:.1f}" if published else ""
            rows.append([row["name"], theirs, *(cell[key] for key in ours)])
    return table([experiment["columns"][place]["name"], "Published", *ours.values()], rows)


def pages(command: Path) -> Iterator[tuple[Path, str]]:
    stages = json.loads(output_of(command, "stages", "--json"))["stages"]
    for name, source, blocks in [
        ("command", "the command's help", command_page(command)),
        ("c-reference", "include/facespace.h", c_page()),
        ("limits", "src/base/limits.h", limits_page()),
        ("stages", "the stages' parameter tables", stages_page(stages)),
        ("methods", "the comments at the heads of the methods' files", methods_page(stages)),
        ("paper-tables", "bench/papers.csv and experiments/", paper_tables_page()),
    ]:
        notice = f"<!-- Generated by tools/write_reference.py from {source}. Do not edit. -->"
        yield ROOT / f"docs/{name}.md", "\n\n".join([notice, *blocks]) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="?", type=Path, default=ROOT / "build/facespace")
    parser.add_argument("--check", action="store_true")
    given = parser.parse_args()
    stale = False
    for path, text in pages(given.command.absolute()):
        if not given.check:
            path.write_text(text)
        elif (old := path.read_text()) != text:
            sys.stdout.writelines(difflib.unified_diff(old.splitlines(True), text.splitlines(True)))
            print(f"docs/{path.name} is stale. Run tools/write_reference.py.")
            stale = True
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
