"""Ties among features, the order of scores, and labels that are no classes."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_selection import f_classif

import facespace

CRITERIA = ["fisher_score", "mi", "jmi", "jmim", "disr", "cmim", "mrmr", "cife", "icap"]
Y = np.arange(8) % 2


def few_counts(features):
    X = np.random.default_rng(0).poisson(1.0, (8, features)).astype(float)
    X[:, 5], X[:, 6], X[:, 7], X[:, 8] = Y, 9 * Y, 9 * Y, 0
    return X


@pytest.mark.parametrize("stage", [f"{name}(k=20)" for name in CRITERIA] + ["wrapper([knn], k=3)"])
def test_the_order_of_the_columns_does_not_matter(stage):
    X = few_counts(300)
    names = np.array([f"g{j}" for j in range(300)])
    picks = []
    for seed, form in enumerate([np.asarray, np.asarray, sparse.csr_array]):
        order = np.random.default_rng(seed).permutation(300)
        model = facespace.fit(stage, form(X[:, order]), Y, feature_names=names[order])
        picks.append([one["name"] for one in model.selection()["features"]])
    assert picks[0] == picks[1] == picks[2]
    assert picks[0][0] == "g6"


def test_ties_are_counted_and_scores_are_modest():
    X = few_counts(12)
    selection = facespace.fit("fisher_score(k=1)", X, Y).selection()
    assert "3 features tie" in selection["notes"][0]
    assert 1 <= selection["features"][0]["score"] < 100
    assert not facespace.fit("fisher_score(k=1)", X[:, :6], Y).selection()["notes"]


def test_scores_are_in_the_order_of_the_columns():
    y = np.arange(60) % 3
    X = np.random.default_rng(0).normal(size=(60, 8)) + np.outer(y, np.arange(8) / 4)
    scores = facespace.FisherScore(k=2).fit(X, y).scores_
    np.testing.assert_allclose(scores * (60 - 3) / (3 - 1), f_classif(X, y)[0])
    np.testing.assert_allclose(facespace.VarianceThreshold().fit(X).scores_, X.var(axis=0))
    for kind in (facespace.MI, facespace.LDFS, facespace.JMI, facespace.LDDR):
        one = kind().fit(X, y)
        assert one.scores_.shape == (8,)
        assert list(one.scores_[one.indices_]) == list(one.model_.arrays(0)["scores"])
    assert np.isnan(facespace.JMI(k=3).fit(X, y).scores_).sum() == 5


def test_measurements_are_refused_but_people_are_not():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 4))
    for y in (X[:, 0], X[:, 0].round(1), random.integers(0, 400, 200)):
        for call in (facespace.fit, facespace.evaluate):
            with pytest.raises(ValueError, match="are measurements"):
                call("standardize | logistic", X, y)
        facespace.fit("pca", X, y)
    with pytest.raises(ValueError, match="measurements or ids"):
        facespace.fit("jmi(k=1)", X, np.arange(200))
    for y in (np.arange(200), 1000 + 7 * np.arange(200), [f"p{i}" for i in range(200)]):
        assert list(facespace.fit("unit | knn", X, y).predict(X)) == list(y)
    assert len(facespace.fit("lda | knn", X, np.arange(200) % 4 / 2).classes) == 4
