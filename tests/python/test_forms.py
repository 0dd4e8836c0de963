"""Sparse and float32 values, into the library and out of it."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

import facespace


@pytest.fixture
def counts():
    y = np.arange(120) % 3
    X = np.random.default_rng(0).poisson(0.1 + 0.5 * (np.arange(90) % 3 == y[:, None]))
    X[:4] = 0
    return X, y


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.uint8, np.int64, bool])
@pytest.mark.parametrize("layout", ["csr_matrix", "csc_array", "coo_array", "lil_matrix"])
def test_any_layout_and_type_gives_the_dense_result(counts, layout, kind):
    X, y = counts[0].astype(kind), counts[1]
    stored = getattr(sparse, layout)(X)
    expected = facespace.fit("naive_bayes", X, y).scores(X)
    assert_allclose(facespace.fit("naive_bayes", stored, y).scores(stored), expected, atol=1e-6)
    assert_allclose(
        facespace.NaiveBayes().fit(stored, y).predict_proba(stored), expected, atol=1e-6
    )


@pytest.mark.parametrize("kind", [np.float64, np.int64])
def test_unsorted_and_repeated_indices_are_put_right_on_a_copy(kind):
    values, columns = [3, 1, 1, 5], [2, 0, 2, 1]
    X = sparse.csr_array((np.array(values, kind), columns, [0, 3, 4]), (2, 3))
    found = facespace.Unit().fit_transform(X)
    assert_allclose(found.toarray(), [np.array([1, 0, 4]) / 17**0.5, [0, 1, 0]])
    assert (X.data.tolist(), X.indices.tolist()) == (values, columns)


def test_indices_past_the_shape_are_refused():
    X = sparse.csr_array(np.eye(3))
    X.indices[2] = 3
    with pytest.raises(ValueError, match="row 3 stores column index 3"):
        facespace.fit("unit", X)


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.uint8])
def test_compressed_rows_are_not_copied(kind):
    X = sparse.csr_array(np.ones((1000, 1000), kind))
    tracemalloc.start()
    facespace.fit("unit", X).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nnz / 10


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.uint8])
@pytest.mark.parametrize("layout", [np.array, sparse.csr_array, sparse.csr_matrix])
@pytest.mark.parametrize(
    ("pipeline", "keeps_zeros"),
    [("unit", True), ("fisher_score(k=9)", True), ("standardize", False), ("naive_bayes", True)],
)
def test_transform_keeps_the_form_where_the_stages_do(counts, pipeline, keeps_zeros, layout, kind):
    X, y = counts
    model = facespace.fit(pipeline, X, y)
    given = layout(X.astype(kind))
    found = model.transform(given)
    assert type(found) is (type(given) if keeps_zeros else np.ndarray)
    assert found.dtype == (np.float32 if kind is np.float32 else np.float64)
    assert_allclose(sparse.csr_array(found).toarray(), model.transform(X), rtol=1e-5, atol=1e-6)


def test_batches_of_very_wide_rows_agree_with_single_rows():
    rows, features = 300, 500_000
    y = np.arange(rows) % 2
    columns = np.c_[y, np.arange(rows) * 1000 + 2].ravel()
    X = sparse.csr_array((np.ones(2 * rows), columns, 2 * np.arange(rows + 1)), (rows, features))
    model = facespace.fit("unit | fisher_score(k=2) | mlp", X, y)
    assert_array_equal(model.predict(X), y)
    assert_allclose(model.scores(X)[-1], model.scores(X[[-1]])[0], atol=1e-6)


def test_evaluation_is_alike_in_every_form(counts):
    X, y = counts
    pipeline = "fisher_score(k={5,30}) | naive_bayes"

    def accuracy(train, **options):
        return facespace.evaluate(pipeline, train, y, **options)["results"][0]["accuracy"]["mean"]

    assert accuracy(sparse.csr_array(X)) == accuracy(X.astype(np.float32)) == accuracy(X)
    test = 1.5 * X[::-1], y[::-1]
    assert accuracy(sparse.csr_array(X), test=test) == accuracy(
        X, test=(sparse.csr_array(test[0]), test[1])
    )


def test_only_data_that_is_mostly_zeros_gets_the_default_for_counts(counts):
    X, y = counts
    wide = np.pad(X, ((0, 0), (0, 300)))
    forms = sparse.csr_array(wide), sparse.csr_array(-wide), sparse.csr_array(X), wide
    texts = [facespace.fit(None, form, y).describe()["pipeline"] for form in forms]
    assert ["tfidf" in text for text in texts] == [True, True, False, True]


def test_sparse_vectors_make_the_same_gallery_and_clusters(blobs):
    X, y = np.maximum(blobs[0], 0), blobs[1]
    stored = sparse.csr_array(X)
    assert facespace.cluster(stored) == facespace.cluster(X)
    assert facespace.Recogniser.train(stored, y).predict(stored) == facespace.Recogniser.train(
        X, y
    ).predict(X)


@pytest.fixture
def pairs(counts, tmp_path):
    dump_svmlight_file(*counts, str(tmp_path / "counts.svm"))
    return tmp_path / "counts.svm"


def test_a_sparse_file_is_read_and_written_without_its_zeros(counts, pairs, command, tmp_path):
    X, y = counts
    assert_array_equal(facespace.load(pairs).X.toarray(), X)
    kept = X[:, facespace.fit("fisher_score(k=9)", X, y).arrays(0)["indices"]]
    for name in ("kept.npz", "kept.npy"):
        command("select", pairs, "-p", "fisher_score(k=9)", "-o", tmp_path / name)
    assert_array_equal(sparse.load_npz(tmp_path / "kept.npz").toarray(), kept)
    assert_array_equal(np.load(tmp_path / "kept.npy"), kept)
    again = facespace.load(tmp_path / "kept.npz")
    assert_array_equal(again.X.toarray(), kept)
    assert_array_equal(again.y, y.astype(str))


def test_the_command_predicts_a_long_sparse_file_in_order(counts, pairs, command, tmp_path):
    command("train", pairs, "-p", "naive_bayes", "-o", tmp_path / "model.fsp")
    (tmp_path / "long.svm").write_text(pairs.read_text() * 150)
    lines = command("predict", tmp_path / "model.fsp", tmp_path / "long.svm").splitlines()
    labels = facespace.fit("naive_bayes", *counts).predict(counts[0]).tolist() * 150
    expected = [[f"row {at + 1}", str(label)] for at, label in enumerate(labels)]
    assert [line.split("\t")[:2] for line in lines] == expected


def test_dense_values_in_npz_are_read_back(counts, pairs, command, tmp_path):
    command("train", pairs, "-p", "standardize", "-o", tmp_path / "model.fsp")
    command("transform", tmp_path / "model.fsp", pairs, "-o", tmp_path / "values.npz")
    expected = facespace.Standardize().fit_transform(counts[0])
    assert_allclose(facespace.load(tmp_path / "values.npz").X, expected, atol=1e-12)


def test_sparse_files_need_no_scipy(pairs):
    script = f"""
import sys
sys.modules["scipy"] = None
import facespace
data = facespace.load({str(pairs)!r})
assert len(facespace.fit("naive_bayes", data).predict(data)) == len(data)
data.X
"""
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert "ImportError: these values are sparse; install SciPy" in ended.stderr
