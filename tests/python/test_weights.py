"""Weights of rows and of classes, against repeated rows and scikit-learn."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.class_weight import compute_sample_weight

import facespace

pytestmark = pytest.mark.filterwarnings("error")


def uneven(rows=120, features=6):
    random = np.random.default_rng(0)
    y = random.permutation(np.digitize(np.arange(rows) / rows, [0.6, 0.8]))
    X = random.normal(size=(rows, features)) + random.normal(size=(3, features))[y]
    return X, y, random.integers(0, 4, rows)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(120, 6), (40, 150)])
@pytest.mark.parametrize(
    "first",
    [
        "",
        "standardize | ",
        "pca(components=3) | ",
        "lda | ",
        "ridge | ",
        "fisher_score(k=3) | ",
        "discretize(strategy=width) | ",
    ],
)
def test_a_weight_counts_as_repeated_rows(first, shape, form):
    X, y, weights = uneven(*shape)
    X = np.maximum(X, 0)
    weights += "discretize" in first  # whose range counts every row
    pipeline = first + "naive_bayes(variance_floor=0.01)"
    weighted = facespace.fit(pipeline, form(X), y, sample_weight=weights)
    repeated = facespace.fit(pipeline, X.repeat(weights, axis=0), y.repeat(weights))
    np.testing.assert_allclose(weighted.scores(X), repeated.scores(X), atol=1e-5)
    if first:
        np.testing.assert_allclose(
            *(abs(model.transform(X).astype(float)) for model in (weighted, repeated)), atol=1e-5
        )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_weighted_tree_settles_ties_as_repeated_rows_do(form):
    X, y, weights = uneven(60, 30)
    X = np.where(abs(X) < 0.7, 0, X.round(1))
    weighted = facespace.fit("tree", form(X), y, sample_weight=weights)
    repeated = facespace.fit("tree", X.repeat(weights, axis=0), y.repeat(weights))
    for name in ("features", "thresholds"):
        np.testing.assert_array_equal(weighted.arrays(0)[name], repeated.arrays(0)[name])


def test_levels_of_a_category_are_counted_by_weight():
    pandas = pytest.importorskip("pandas")
    X, y, weights = uneven()
    frame = pandas.DataFrame({"size": X[:, 0], "side": np.where(X[:, 1] > 0, "left", "right")})
    rows = np.arange(len(y)).repeat(weights)
    weighted = facespace.fit("naive_bayes", frame, y, sample_weight=weights)
    repeated = facespace.fit("naive_bayes", frame.iloc[rows], y[rows])
    np.testing.assert_allclose(weighted.scores(frame), repeated.scores(frame), atol=1e-9)


def test_neighbours_vote_by_weight():
    X, y, weights = uneven()
    kept, probes = weights > 0, X + 0.3
    near = NearestNeighbors(n_neighbors=7).fit(X[kept]).kneighbors(probes)[1]
    votes = (np.eye(3)[y] * weights[:, None])[kept][near].sum(axis=1)
    found = facespace.KNN(k=7).fit(X, y, sample_weight=weights).predict_proba(probes)
    np.testing.assert_allclose(found, votes / votes.sum(axis=1, keepdims=True))


def test_balanced_classes_are_scikit_learns():
    X, y, _ = uneven()
    weights = compute_sample_weight("balanced", y)
    np.testing.assert_allclose(
        facespace.NaiveBayes(class_weight="balanced").fit(X, y).predict_proba(X),
        GaussianNB().fit(X, y, weights).predict_proba(X),
        atol=1e-6,
    )
    for given in ("balanced", {1: 5}):
        np.testing.assert_allclose(
            facespace.Logistic(class_weight=given, tol=1e-10).fit(X, y).predict_proba(X),
            LogisticRegression(class_weight=given, tol=1e-10).fit(X, y).predict_proba(X),
            atol=1e-4,
        )
    ours = facespace.fit("lda(shrinkage=0)", X, y, class_weight="balanced").transform(X)
    theirs = LinearDiscriminantAnalysis(solver="eigen")
    repeats = np.where(y == 0, 1, 3)
    theirs = theirs.fit(X.repeat(repeats, axis=0), y.repeat(repeats)).transform(X)
    for k in range(2):
        assert abs(np.corrcoef(ours[:, k], theirs[:, k])[0, 1]) == pytest.approx(1)


def test_class_weights_multiply_those_of_rows():
    X, y, weights = uneven()
    sums = np.bincount(y, weights)
    both = facespace.fit("logistic", X, y, sample_weight=weights, class_weight="balanced")
    by_hand = facespace.fit("logistic", X, y, sample_weight=weights * sums.mean() / sums[y])
    np.testing.assert_allclose(both.scores(X), by_hand.scores(X), atol=1e-6)


def test_each_fold_is_balanced_by_its_own_rows():
    y = np.repeat([0, 1], [41, 6])
    report = facespace.evaluate(
        "naive_bayes", np.ones((47, 1)), y, class_weight="balanced", predictions=True
    )
    np.testing.assert_allclose(report["results"][0]["predictions"]["probabilities"], 0.5)


def test_only_stages_that_could_use_weights_warn():
    X, y, _ = uneven()
    facespace.fit("impute | standardize | lda | knn(k=5)", X, y, class_weight="balanced")
    facespace.fit(None, X, y, class_weight="balanced")
    with pytest.warns(UserWarning, match="lddr ignores sample weights"):
        facespace.fit("lddr | logistic", X, y, class_weight="balanced")
    with pytest.raises(ValueError, match="class_weight"):
        facespace.fit("logistic", X, y, class_weight="even")
