import gc
import json
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import facespace


def test_arrays_explain_the_transform_and_outlive_the_model(blobs):
    X, y = blobs
    model = facespace.fit("lda | knn", X, y)
    arrays, projected = model.arrays(-2), model.transform(X)
    with pytest.raises(IndexError):
        model.arrays(2)
    del model
    gc.collect()
    assert_allclose(projected, (X - arrays["mean"]) @ arrays["components"].T, atol=1e-10)
    assert projected.flags.writeable and not arrays["mean"].flags.writeable


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.uint8])
def test_nothing_is_copied(kind):
    X = np.random.default_rng(0).integers(256, size=(1000, 1000)).astype(kind)
    tracemalloc.start()
    facespace.fit("standardize", X).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.size / 10


def test_layouts_and_types_agree(blobs):
    X = np.rint(blobs[0] + 9)
    expected = facespace.fit("standardize", X).transform(X)
    unaligned = np.frombuffer(b"." + X.tobytes(), offset=1).reshape(X.shape)
    strided = np.repeat(X, 2, axis=1)[:, ::2]
    typed = [X.astype(kind) for kind in ("f4", ">f8", "u1", "i8", "O")]
    for other in [np.asfortranarray(X), X.tolist(), unaligned, strided, *typed]:
        assert_allclose(facespace.fit("standardize", other).transform(other), expected, atol=1e-12)


@pytest.mark.parametrize("labels", [[7, -1, 30], ["é", "b", "a"], [0.5, 2.0, 1.0], [1, "b", 2.5]])
def test_labels_come_back_as_they_were_through_a_pickle(blobs, labels):
    y = [labels[code] for code in blobs[1]]
    model = facespace.fit("lda | knn", blobs[0], y)
    copy = pickle.loads(pickle.dumps(model))
    assert copy.predict(blobs[0]).tolist() == y
    assert_array_equal(copy.scores(blobs[0]), model.scores(blobs[0]))


def test_a_pickle_holds_the_model_file(blobs, tmp_path):
    model = facespace.fit("knn", np.tile(blobs[0], 100), blobs[1])
    model.save(tmp_path / "model.fsp")
    state = model.__getstate__()
    assert state["_handle"] == (tmp_path / "model.fsp").read_bytes()
    for size, message in [(0, "model"), (100, "truncated")]:
        with pytest.raises(ValueError, match=message):
            model.__setstate__({"_handle": state["_handle"][:size]})


@pytest.mark.parametrize("order", "<>")
def test_a_stated_byte_order_changes_nothing(blobs, order):
    X, y = blobs
    stated = X.astype(X.dtype.newbyteorder(order))
    expected = facespace.fit("lda | knn", X[::2], y[::2]).transform(X)
    assert_array_equal(facespace.fit("lda | knn", stated[::2], y[::2]).transform(stated), expected)


def test_pandas_names_carry_through(blobs):
    frame = pd.DataFrame(blobs[0], columns=list("abcde"), index=range(100, 190))
    y = pd.Series(np.array(["x", "y", "z"])[blobs[1]], frame.index, "category")
    model = facespace.fit("fisher_score(k=3) | knn", frame, y)
    kept = [feature["name"] for feature in model.selection()["features"]]
    assert sorted(kept) == list("abc")
    turned = frame[list("edcba")]
    assert model.transform(turned).sort_index(axis=1).equals(frame[list("abc")])
    assert model.predict(turned).to_dict() == y.to_dict()
    assert model.scores(turned).idxmax(axis=1).to_dict() == y.to_dict()


def test_missing_values_need_impute():
    frame = pd.DataFrame({"a": pd.array([1, None, 3], "Int64"), "b": [1.0, 2.0, 4.0]})
    for X in frame, np.ma.masked_equal([[1, 1], [99, 2], [3, 4]], 99):
        assert np.asarray(facespace.fit("impute", X).transform(X))[1, 0] == 2
        with pytest.raises(ValueError, match="NaN"):
            facespace.fit("standardize", X)


def test_errors_name_their_cause(blobs, tmp_path):
    X, y = blobs
    for message, arguments, options in [
        ("nonesuch", ("nonesuch", X, y), {}),
        ("89 labels", ("knn", X, y[1:]), {}),
        ("missing", ("knn", X, [None, *y[1:]]), {}),
        ("real numbers", ("knn", X * 1j, y), {}),
        ("shape", ("knn", X[0], y), {}),
        ("empty", ("knn", X[:0], y[:0]), {}),
        ("1 feature names", ("knn", X, y), {"feature_names": ["a"]}),
        ("2 classes", ("knn", X, y.astype(np.int32)), {"class_names": ["a", "b"]}),
    ]:
        with pytest.raises(ValueError, match=message):
            facespace.fit(*arguments, **options)
    with pytest.raises(OSError, match="absent"):
        facespace.Model.load(tmp_path / "absent.fsp")


def test_warnings_are_pythons(blobs):
    with pytest.warns(facespace.FacespaceWarning, match="weights"):
        facespace.fit("lpp", *blobs, sample_weight=np.arange(90))


def test_the_command_agrees_and_shares_files(blobs, command, tmp_path):
    table, file = tmp_path / "table.csv", tmp_path / "model.fsp"
    frame = pd.DataFrame(blobs[0] % 3, columns=list("abcde"))
    frame.assign(label=np.array(["x", "y", "z"])[blobs[1]]).to_csv(table, index=False)
    data = facespace.load(table)
    assert data.feature_names == list("abcde")
    assert_allclose(data.X, frame)
    model = facespace.fit("lda | knn", data)
    command("train", table, "-p", "lda | knn", "-o", file)
    assert_array_equal(facespace.Model.load(file).transform(data), model.transform(data))
    model.save(file)
    command("transform", file, table, "-o", tmp_path / "out.npy")
    assert_array_equal(np.load(tmp_path / "out.npy"), model.transform(data.X))
    theirs = json.loads(command("evaluate", table, "-p", "knn", "--seed", 3, "--json"))
    ours = facespace.evaluate("knn", data.X, data.y, seed=3)
    assert_allclose(*(one["results"][0]["accuracy"]["trials"] for one in (ours, theirs)))


def test_a_test_set_may_lack_a_class(blobs):
    X, y = blobs
    report = facespace.evaluate("knn", X, y, test=(X[y > 0] + 0.01, y[y > 0]))
    assert report["results"][0]["accuracy"]["mean"] == 1
