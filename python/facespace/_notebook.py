"""Tables that a notebook shows for models and results. `table` escapes all the text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any, NamedTuple

_MOST_FEATURES = 20
_METRICS = {
    "accuracy": ("Accuracy", ".1%"),
    "balanced_accuracy": ("Balanced accuracy", ".1%"),
    "auc": ("AUC", ".3f"),
    "log_loss": ("Log loss", ".3f"),
}


class Bar(NamedTuple):
    """A cell that draws a share from 0 to 1."""

    share: float


def _cell(value: object, tag: str) -> str:
    content = escape(str(value))
    if isinstance(value, Bar):
        content = (
            f'<div style="width:{10 * value.share:.2f}em;height:1em;background:#0072b2"></div>'
        )
    return f'<{tag} style="text-align:left">{content}</{tag}>'


def table(
    caption: str, header: Sequence[str], rows: Iterable[Sequence[object]], notes: Iterable[str] = ()
) -> str:
    head = "".join(_cell(name, "th") for name in header)
    body = "".join(f"<tr>{''.join(_cell(value, 'td') for value in row)}</tr>" for row in rows)
    below = "".join(f"<p>{escape(note)}</p>" for note in notes)
    # These classes keep Jupyter from reading the text between two dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(caption)}</b></p>'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{below}</div>"
    )


def _features(caption: str, features: list[dict[str, Any]], notes: Iterable[str] = ()) -> str:
    shown = features[:_MOST_FEATURES]
    largest = max((one["score"] for one in shown), default=0)
    rows = [
        (rank, one["name"], f"{one['score']:.3g}", Bar(max(one["score"], 0) / (largest or 1)))
        for rank, one in enumerate(shown, 1)
    ]
    more = [f"And {len(features) - len(shown):,} more."] if len(features) > len(shown) else []
    return table(caption, ["Rank", "Feature", "Score", ""], rows, [*more, *notes])


def model_html(model: dict[str, Any]) -> str:
    """From a model's description."""
    stages, classes = model["stages"], f", in {model['classes']:,} classes" * bool(model["classes"])
    html = table(
        f"A model of {model['samples']:,} samples with {model['features']:,} features{classes}",
        ["Stage", "Inputs", "Outputs"],
        [
            (one["name" if "members" in one else "text"], one["inputs"], one["outputs"])
            for one in stages
        ],
        [f"{one['name']}: {one['note']}" for one in stages if one["note"]],
    )
    for stage in (one for one in stages if "members" in one):
        rows = [
            (one["pipeline"], f"{one['weight']:.2f}" if "weight" in one else "")
            for one in stage["members"]
        ]
        header = ["Pipeline", "Weight" if rows[0][1] else ""]
        html += table(f"Members of {stage['name']}", header, rows)
    if important := stages[-1].get("important"):
        html += _features("The most important features", important)
    return html


class Selection(dict[str, Any]):
    """A dict of the `features` that were kept and of `notes`. A notebook shows it as a table."""

    def _repr_html_(self) -> str:
        kept = self["features"]
        return _features(f"Features kept: {len(kept):,}", kept, self["notes"])


def _figure(scores: dict[str, Any] | None, key: str, form: str) -> str:
    return "" if not scores or scores.get(key) is None else format(scores[key], form)


def _result_row(name: str, result: dict[str, Any], metrics: list[str]) -> list[str]:
    means = [_figure(result.get(key), "mean", _METRICS[key][1]) for key in metrics]
    ends = [
        _figure(result.get(metrics[0]), end, _METRICS[metrics[0]][1]) for end in ("low", "high")
    ]
    return [name, means[0], " to ".join(filter(None, ends)), *means[1:]]


class Evaluation(dict[str, Any]):
    """A dict of what `evaluate --json` prints. A notebook shows it as a table."""

    def _repr_html_(self) -> str:
        metrics = sorted(_METRICS, key=lambda key: key != self["metric"])
        first, *others = (_METRICS[key][0] for key in metrics)
        rows, open_set = [], []
        for result in self["results"]:
            rows.append(_result_row(result["name"], result, metrics))
            if shuffled := result.get("shuffled"):
                rows.append(_result_row("… with shuffled labels", shuffled, metrics))
            if rates := result.get("open_set"):
                shares = (
                    _figure(rates[key], "mean", ".1%") for key in ("identified", "false_accepts")
                )
                open_set.append([result["name"], *shares])
        html = table(
            f"{self['samples']:,} samples in {self['classes']:,} classes, split by {self['split']}",
            ["Pipeline", first, "95% interval", *others],
            rows,
            self["warnings"],
        )
        header = ["Pipeline", "Known, named rightly", "Strangers named"]
        return html + (table("With strangers", header, open_set) if open_set else "")
