"""What a notebook shows of a model, an evaluation and a selection."""

import json
import pickle
from xml.etree import ElementTree

import pandas as pd

import facespace

MARKUP = "<script>alert('&')</script>"


def cells(shown):
    page = ElementTree.fromstring(f"<body>{shown._repr_html_()}</body>")
    assert page.find(".//script") is None
    return [[cell.text or "" for cell in row] for row in page.iter("tr")]


def test_a_model_and_its_selection(blobs):
    X, y = blobs
    frame = pd.DataFrame(X, columns=[MARKUP, *"bcde"])
    model = facespace.fit("fisher_score(k=3) | blend([forest], [logistic])", frame, y)
    rows = cells(model)
    assert ["blend", "3", "3"] in rows
    assert ["Pipeline", "Weight"] in rows
    assert any(MARKUP in row for row in rows)
    kept = model.selection()
    assert [row[1] for row in cells(kept)[1:]] == [one["name"] for one in kept["features"]]


def test_an_evaluation(blobs):
    report = facespace.evaluate({MARKUP: "knn"}, *blobs, metric="auc", shuffles=2)
    header, row, shuffled = cells(report)
    assert header[:4] == ["Pipeline", "AUC", "95% interval", "Accuracy"]
    assert [row[0], row[1], row[3]] == [MARKUP, "1.000", "100.0%"]
    assert shuffled[1] == f"{report['results'][0]['shuffled']['auc']['mean']:.3f}"


def test_an_evaluation_with_strangers(faces):
    report = facespace.evaluate(None, facespace.load(faces), split="per-class:5", strangers=2)
    named = report["results"][0]["open_set"]["identified"]["mean"]
    assert cells(report)[-1][1] == f"{named:.1%}"


def test_results_are_still_dicts(blobs):
    for result in facespace.evaluate("knn", *blobs), facespace.fit("mi", *blobs).selection():
        assert isinstance(result, dict)
        assert json.loads(json.dumps(result)) == result == pickle.loads(pickle.dumps(result))
