"""Data frames of both libraries, categories, and the options and notes of tables."""

import datetime
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import facespace

ROWS = 60
# The middle colour alone is ill, so no line through the colours' codes finds it.
COLOURS = ["amber", "blue", "green"] * (ROWS // 3)
STATES = ["ill" if colour == "blue" else "well" for colour in COLOURS]
NOISE = np.random.default_rng(0).normal(size=(2, ROWS)).round(3).tolist()
CELLS = {"noise": NOISE[0], "colour": COLOURS, "drift": NOISE[1]}


@pytest.fixture(params=[pd, pl], ids=["pandas", "polars"])
def frame_of(request):
    return request.param.DataFrame


def test_text_is_a_category(frame_of):
    X = frame_of(CELLS)
    model = facespace.fit("logistic", X, STATES)
    assert list(model.predict(X)) == STATES
    assert type(model.scores(X)) is type(X)
    probes = frame_of({"drift": [0.0, 0.0], "colour": ["green", "blue"], "noise": [0.0, 0.0]})
    assert list(model.predict(probes)) == ["well", "ill"]
    assert list(model.predict([[0, "blue", 0]])) == ["ill"]
    assert list(pickle.loads(pickle.dumps(model)).predict(probes)) == ["well", "ill"]
    report = facespace.evaluate("logistic", X, STATES, test=(probes, ["well", "ill"]))
    assert report["results"][0]["accuracy"]["mean"] == 1
    assert report["data"]["categories"] == [
        {"index": 1, "name": "colour", "levels": ["amber", "blue", "green"]}
    ]


def test_columns_are_matched_by_name(frame_of, blobs):
    columns = dict(zip("abcde", blobs[0].T, strict=True))
    model = facespace.fit("lda | knn", frame_of(columns), blobs[1])
    turned = dict(reversed(columns.items()))
    assert_array_equal(model.predict(frame_of(turned)), blobs[1])
    assert_array_equal(model.predict(frame_of(turned | {"remark": ["new"] * 90})), blobs[1])


def test_floats_stay_floats(frame_of, blobs):
    X = frame_of(dict(zip("abcde", blobs[0].T.astype(np.float32), strict=True)))
    kept = facespace.fit("fisher_score(k=3)", X, blobs[1]).transform(X)
    assert sorted(kept.columns) == list("abc")
    assert np.asarray(kept).dtype == np.float32


DAYS = [datetime.datetime(1970, 1, 3), None, datetime.datetime(1970, 1, 1, 12)]
TYPED = {
    "pandas": pd.DataFrame(
        {
            "count": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "day": pd.to_datetime(DAYS),
            "zoned": pd.to_datetime(DAYS, utc=True).tz_convert(datetime.timezone.max),
            "wait": pd.to_timedelta([48, None, 12], "h"),
            "word": pd.array(["x", None, "y"], "string"),
            "grade": pd.Categorical([7, None, 9]),
            "label": list("aba"),
        }
    ),
    "polars": pl.DataFrame(
        {
            "count": [1, None, 3],
            "flag": [True, None, False],
            "day": DAYS,
            "zoned": pl.Series(DAYS).dt.replace_time_zone("UTC"),
            "wait": [datetime.timedelta(2), None, datetime.timedelta(0.5)],
            "word": ["x", None, "y"],
            "grade": pl.Series(["7", None, "9"], dtype=pl.Categorical),
            "label": list("aba"),
        }
    ),
}


@pytest.mark.parametrize("library", TYPED)
def test_every_type_of_column(library):
    frame = TYPED[library]
    X = frame[list(frame.columns)[:-1]]
    filled = facespace.fit("impute", X).transform(X)
    assert np.asarray(filled)[:, :5].tolist() == [
        [1, 1, 2, 2, 2],
        [2, 0.5, 1.25, 1.25, 1.25],
        [3, 0, 0.5, 0.5, 0.5],
    ]
    assert sorted(filled.columns[5:]) == [
        "grade=",
        "grade=7",
        "grade=9",
        "word=",
        "word=x",
        "word=y",
    ]
    data = facespace.load(frame, label="label", keep=["count", "flag", "wait", "word", "grade"])
    assert data.X[[0, 2]].tolist() == [[1, "True", 2, "x", "7"], [3, "False", 0.5, "y", "9"]]
    assert pd.isna(data.X[1]).all()


def test_text_is_judged_as_in_a_file(frame_of):
    def read(texts):
        return facespace.evaluate(None, frame_of({"a": texts * 20}), STATES)["data"]

    assert [read(["1.5", "NA", "2"])[key] for key in ("missing", "categories")] == [20, []]
    with pytest.raises(ValueError, match="make the column categorical"):
        read(["1.5", "<1", "2"])


def test_a_model_of_a_file_takes_its_frame(tmp_path):
    days = ["2020-01-01", "2020-01-02"] * (ROWS // 2)
    cells = {"flag": [colour == "blue" for colour in COLOURS], "day": days, "state": STATES}
    pd.DataFrame(cells).to_csv(path := tmp_path / "table.csv", index=False)
    data = facespace.load(path, label="state", keep=["flag", "day"])
    model = facespace.fit("logistic", data)
    for frame in pd.read_csv(path, parse_dates=["day"]), pl.read_csv(path, try_parse_dates=True):
        assert_allclose(model.scores(frame), model.scores(data))


def test_levels_that_look_like_numbers_stay_levels():
    cells = {"grade": ["1", "2", "3"] * 20, "size": ["<5", "5", "7", "6"] * 15, "state": STATES}
    data = facespace.load(pd.DataFrame(cells, dtype="category"), label="state")
    found = facespace.fit("logistic", data.X, data.y).describe()["categories"]
    assert [len(one["levels"]) for one in found] == [3, 4]


def test_cells_that_are_no_values_are_refused(frame_of):
    with pytest.raises(ValueError, match="column 'lists'"):
        facespace.fit("knn", frame_of({"lists": [[1], [2, 3]]}), [0, 1])


def test_the_default_pipeline_fills_gaps(frame_of):
    X = frame_of(CELLS | {"noise": [None, *NOISE[0][1:]], "colour": [None, *COLOURS[1:]]})
    assert list(facespace.fit(None, X, STATES).predict(X))[1:] == STATES[1:]
    assert facespace.evaluate(None, X, STATES)["data"]["missing"] == 2
    with pytest.raises(ValueError, match="impute"):
        facespace.fit("standardize | knn", X, STATES)


def test_a_frame_loads_as_its_file_does(frame_of, command, tmp_path):
    cells = CELLS | {
        "sample_id": [f"s{row}" for row in range(ROWS)],
        "cost": NOISE[0][::-1],
        "trust": [1.0, 2.0] * (ROWS // 2),
        "state": STATES,
    }
    pd.DataFrame(cells).to_csv(path := tmp_path / "table.csv", index=False)
    options = {"label": "state", "ignore": "cost", "weight": 6}
    from_file, from_frame = (
        facespace.load(path, **options),
        facespace.load(frame_of(cells), **options),
    )
    for data in from_file, from_frame:
        assert data.feature_names == list(CELLS)
        assert data.categories == {"colour": ["amber", "blue", "green"]}
        assert data.X.T.tolist() == list(CELLS.values())
        assert data.row_names == cells["sample_id"]
        assert data.weights.tolist() == cells["trust"]
        roles = {note["column"]: note["role"] for note in data.notes}
        assert (roles["sample_id"], roles["cost"]) == ("id", "ignored")
    words = (f"--{name}={value}" for name, value in options.items())
    printed = json.loads(command("evaluate", path, *words, "-p", "logistic", "--json"))
    assert printed["data"] == from_file.describe()


def test_a_dataset_and_its_parts_give_one_model(tmp_path):
    data = facespace.load(pd.DataFrame(CELLS | {"state": STATES}), label="state")
    whole, parts = facespace.fit("logistic", data), facespace.fit("logistic", data.X, data.y)
    whole.save(tmp_path / "model.fsp")
    for model in parts, facespace.Model.load(tmp_path / "model.fsp"):
        assert_allclose(model.scores(data.X[1:3]), whole.scores(data)[1:3])
    with pytest.raises(ValueError, match="amber"):
        data.X.astype(float)


def test_later_tables_are_read_like_the_first(tmp_path):
    data = facespace.load(pd.DataFrame(CELLS | {"state": STATES}), label="state")
    (path := tmp_path / "new.csv").write_text(
        "state,drift,colour,noise\nill,,blue,0\nwell,0,green,0\n"
    )
    report = facespace.evaluate(None, data, test=facespace.load(path, like=data))
    assert report["results"][0]["accuracy"]["mean"] == 1
    path.write_text("drift,colour,noise\n0,blue,0\n")
    model = facespace.fit("logistic", data)
    assert model.predict(facespace.load(path, like=model)).tolist() == ["ill"]
    with pytest.raises(ValueError, match="needs a label"):
        facespace.load(path, like=data)


def test_options_for_text(tmp_path):
    lines = (f"{row * 7 % 5},{row * 3 % 4},{'hîd' if row % 2 else 'hÎd'}\n" for row in range(12))
    (path := tmp_path / "table.csv").write_text("".join(lines), "cp1252")
    data = facespace.load(
        path, encoding="windows-1252", header=False, exact_labels=True, keep=[1, 2]
    )
    assert (len(data), sorted(data.class_names)) == (12, ["hÎd", "hîd"])
    with pytest.raises(ValueError, match="header"):
        facespace.load(path, header="no")


@pytest.mark.parametrize("name", ["y", "groups", "sample_weight"])
def test_one_index_in_two_orders_is_refused(name, blobs):
    X = pd.DataFrame(blobs[0])
    per_row = {"y": pd.Series(blobs[1])} | {name: pd.Series(blobs[1] + 1)[::-1]}
    for call in facespace.fit, facespace.evaluate:
        with pytest.raises(ValueError, match=f"X and {name} have one index in different orders"):
            call("knn", X, **per_row)
    with pytest.raises(ValueError, match="different orders"):
        facespace.PipelineClassifier("knn").fit(X, **per_row)


def test_an_unrelated_index_is_paired_by_position(blobs):
    X = pd.DataFrame(blobs[0], index=range(1, 91))
    assert_array_equal(facespace.fit("knn", X, pd.Series(blobs[1])).predict(X), blobs[1])


def test_estimators_keep_to_the_columns_of_a_frame(frame_of):
    X = frame_of({"tag": ["p", "q", "r", "s"] * (ROWS // 4)} | CELLS)
    for selector in facespace.MI(k=1), facespace.FisherScore(k=1):
        selector.fit(X, STATES)
        assert selector.feature_names_in_.tolist() == list(X.columns)
        assert selector.get_support().tolist() == [False, False, True, False]
        assert selector.ranking_.tolist() == [2, 2, 1, 2]
        assert list(selector.transform(X)["colour"]) == COLOURS
    assert facespace.LDDR(features=1).fit(X, STATES).get_support(indices=True).tolist() == [2]
    assert "colour=blue" in facespace.Standardize().fit(X).get_feature_names_out()
    steps = make_pipeline(facespace.MI(k=2), facespace.Logistic())
    assert cross_val_score(steps, X, STATES, cv=3, error_score="raise").min() == 1


@pytest.mark.parametrize(
    "pipeline", ["impute", "standardize", "mi(k=2)", "standardize | fisher_score(k=2)", "pca"]
)
def test_transformers_name_what_they_give(pipeline):
    X = pd.DataFrame(CELLS)
    transformer = facespace.PipelineTransformer(pipeline).fit(X, STATES)
    result = transformer.model_.transform(X)
    assert transformer.transform(X).shape == result.shape
    assert transformer.get_feature_names_out().tolist() == list(result.columns)
    if pipeline != "pca":
        assert (result["colour=blue"] == (X["colour"] == "blue")).all()


def test_a_test_set_of_arrays_may_have_one_row(tmp_path):
    X = np.arange(24.0).reshape(8, 3)
    np.savez(tmp_path / "train.npz", X=X, y=np.arange(8) // 4)
    np.savez(tmp_path / "test.npz", X=X[-1:] + 0.5, y=[1])
    data = facespace.load(tmp_path / "train.npz")
    test = facespace.load(tmp_path / "test.npz", like=data)
    assert facespace.evaluate("knn", data, test=test)["results"][0]["accuracy"]["mean"] == 1
