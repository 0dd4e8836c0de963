"""What scikit-learn's users type without looking, against scikit-learn's values."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, special
from sklearn import decomposition, ensemble, linear_model, preprocessing, svm, tree
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest
from sklearn.inspection import permutation_importance
from sklearn.pipeline import make_pipeline

import facespace

CLASSES = pytest.mark.parametrize("classes", [2, 4])
LINEAR = ("coef_", "intercept_")


def table(classes, rows=200, features=6):
    """Uneven classes that overlap, in columns of different units."""
    random = np.random.default_rng(0)
    y = (np.linspace(0, 0.99, rows) ** 2 * classes).astype(int)
    X = random.normal(size=(rows, features)) + random.normal(size=(classes, features))[y]
    return X * np.linspace(0.5, 3, features) + 2, y


def assert_same(ours, theirs, X, *names, atol=1e-4):
    for name in names:
        values = [getattr(one, name) for one in (ours, theirs)]
        found, expected = (value(X) if callable(value) else value for value in values)
        assert np.shape(found) == np.shape(expected), name
        assert_allclose(found, expected, atol=atol, err_msg=name)


@CLASSES
@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 3}])
def test_logistic(classes, class_weight):
    X, y = table(classes)
    ours = facespace.Logistic(tol=1e-10, class_weight=class_weight).fit(X, y)
    theirs = linear_model.LogisticRegression(
        tol=1e-10, solver="newton-cg", class_weight=class_weight
    ).fit(X, y)
    assert_same(ours, theirs, X, *LINEAR, "decision_function")


@CLASSES
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_svm(classes, kernel, form):
    X, y = table(classes)
    ours = facespace.SVM(kernel=kernel, tol=1e-8, class_weight="balanced").fit(form(X), y)
    theirs = svm.SVC(kernel=kernel, tol=1e-8, class_weight="balanced").fit(X, y)
    assert_allclose(ours.decision_function(form(X)), theirs.decision_function(X), atol=2e-3)
    assert hasattr(ours, "coef_") == (kernel == "linear")
    if kernel == "linear":
        assert_same(ours, theirs, X, *LINEAR, atol=2e-3)


def test_a_linear_svm_that_keeps_its_vectors():
    X, y = np.random.default_rng(0).normal(size=(12, 20)), np.arange(12) % 6
    ours = facespace.SVM(kernel="linear", tol=1e-8).fit(X, y)
    assert "vectors" in ours.model_.arrays(0)
    assert_same(ours, svm.SVC(kernel="linear", tol=1e-8).fit(X, y), X, *LINEAR)


@CLASSES
@pytest.mark.parametrize("settings", [{"shrinkage": 0}, {"method": "fisherfaces"}])
def test_lda_classifies(classes, settings):
    X, y = table(classes)
    ours = facespace.LDA(**settings).fit(X, y)
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(X, y)
    assert_same(ours, theirs, X, "predict", "predict_proba", "explained_variance_ratio_")
    assert ours.score(X, y) == theirs.score(X, y)
    # Its default solver centres the margins as ours does, and the eigen solver does not.
    X = X - X.mean(axis=0)
    assert_same(ours.fit(X, y), theirs.fit(X, y), X, *LINEAR, "decision_function")
    ours.fit(X + 5, y)
    assert_allclose(
        ((X + 5) @ ours.coef_.T + ours.intercept_).squeeze(), theirs.decision_function(X), atol=1e-4
    )


def test_lda_with_fewer_directions_keeps_their_shares():
    X, y = table(4)
    theirs = LinearDiscriminantAnalysis(n_components=2).fit(X, y)
    ours = facespace.LDA(shrinkage=0, components=2).fit(X, y)
    assert_same(ours, theirs, X, "explained_variance_ratio_")


def test_ridge_regresses_on_the_class_targets():
    X, y = table(4)
    roots = np.sqrt(np.bincount(y) / len(y))
    theirs = linear_model.Ridge(alpha=0.3 * X.var(axis=0).sum()).fit(
        X, np.eye(4)[y] / roots - roots
    )
    assert_same(facespace.Ridge(scale="none").fit(X, y), theirs, X, *LINEAR)


@CLASSES
def test_trees(classes):
    X, y = table(classes, rows=400)
    ours = facespace.Tree(max_depth=2, class_weight="balanced").fit(X, y)
    theirs = tree.DecisionTreeClassifier(max_depth=2, class_weight="balanced").fit(X, y)
    assert_same(ours, theirs, X, "feature_importances_")
    ours = facespace.AdaBoost(rounds=8, max_depth=1).fit(X, y)
    theirs = ensemble.AdaBoostClassifier(n_estimators=8).fit(X, y)
    assert_same(ours, theirs, X, "feature_importances_", "decision_function")
    # Both draw their own samples. With every feature tried, chance moves the shares least.
    ours = facespace.Forest(trees=200, features=6).fit(X, y)
    theirs = ensemble.RandomForestClassifier(200, max_features=None, random_state=0).fit(X, y)
    assert_same(ours, theirs, X, "feature_importances_", atol=0.03)


@CLASSES
def test_boost_gives_the_margins_before_the_softmax(classes):
    X, y = table(classes)
    ours = facespace.Boost(rounds=10).fit(X, y)
    margins, scores = ours.decision_function(X), ours.predict_proba(X)
    if classes == 2:
        assert_allclose(special.expit(margins), scores[:, 1])
    else:
        assert_allclose(special.softmax(margins, axis=1), scores)


def test_boost_s_first_tree_is_scikit_learn_s():
    X, y = table(2)
    X = X.round()  # so that both have a bin for each value
    ours = facespace.Boost(rounds=1, rate=0.1, max_depth=2, min_leaf=1, l2=0, features=1, samples=1)
    theirs = ensemble.GradientBoostingClassifier(n_estimators=1, max_depth=2)
    assert_same(ours.fit(X, y), theirs.fit(X, y), X, "decision_function", "feature_importances_")


@pytest.mark.parametrize("whiten", [False, True])
def test_pca(whiten):
    X, _ = table(4)
    ours = facespace.PCA(components=3, whiten=whiten).fit(X)
    theirs = decomposition.PCA(3, whiten=whiten).fit(X)
    assert_same(
        ours, theirs, X, "explained_variance_", "explained_variance_ratio_", "n_components_"
    )
    assert_allclose(*(one.inverse_transform(one.transform(X)) for one in (ours, theirs)))
    with pytest.raises(ValueError, match="6 columns, but transform gives 3"):
        ours.inverse_transform(X)


@pytest.mark.parametrize("shape", [(60, 6), (20, 50), (900, 400)])
def test_pca_counts_a_weight_as_repeated_rows(shape):
    X, _ = table(4, *shape)
    weights = np.arange(len(X)) % 3
    ours = facespace.PCA(components=2).fit(X, sample_weight=weights)
    theirs = decomposition.PCA(2, svd_solver="full").fit(X.repeat(weights, axis=0))
    assert_same(ours, theirs, X, "mean_", "explained_variance_", "components_")


def test_standardize():
    X, _ = table(2)
    X[:, 1], weights = 7, np.arange(len(X)) % 3
    ours = facespace.Standardize().fit(X, sample_weight=weights)
    theirs = preprocessing.StandardScaler().fit(X, sample_weight=weights)
    assert_same(ours, theirs, X, "mean_", "scale_", "var_", "transform")
    assert_same(ours, theirs, ours.transform(X), "inverse_transform")


def test_selectors_and_pipelines_transform_back():
    X, y = table(4)
    X = abs(X)
    ours, theirs = facespace.FisherScore(k=4).fit(X, y), SelectKBest(k=4).fit(X, y)
    assert_same(ours, theirs, ours.transform(X), "inverse_transform")
    ours = facespace.PipelineTransformer(
        "impute | log1p | standardize | fisher_score(k=4) | pca(components=2) | knn"
    ).fit(X, y)
    theirs = make_pipeline(
        preprocessing.FunctionTransformer(np.log1p, np.expm1),
        preprocessing.StandardScaler(),
        SelectKBest(k=4),
        decomposition.PCA(2),
    ).fit(X, y)
    assert_allclose(*(one.inverse_transform(one.transform(X)) for one in (ours, theirs)))
    with pytest.raises(ValueError, match="unit has no inverse"):
        facespace.PipelineTransformer("unit").fit(X).inverse_transform(X)


@CLASSES
def test_a_pipeline_s_coefficients_are_in_the_input_s_units(classes):
    X, y = table(classes)
    ours = facespace.PipelineClassifier(
        "impute | standardize | fisher_score(k=4) | pca(components=3) | logistic(tol=1e-10)"
    ).fit(X, y)
    theirs = make_pipeline(
        preprocessing.StandardScaler(),
        SelectKBest(k=4),
        decomposition.PCA(3),
        linear_model.LogisticRegression(tol=1e-10, solver="newton-cg"),
    ).fit(X, y)
    assert_same(ours, theirs, X, "decision_function")
    margins = (X @ ours.coef_.T + ours.intercept_).squeeze()
    assert_allclose(margins, theirs.decision_function(X), atol=1e-4)
    assert_array_equal(ours.coef_.any(axis=0), theirs[1].get_support())


def test_importances_are_by_the_input_s_columns():
    X, y = table(2)
    frame = pd.DataFrame({"noise": X[::-1, 0] % 0.1, "site": np.where(y, "north", "south")})
    for pipeline in ("tree", "fisher_score(k=1) | forest"):
        fitted = facespace.PipelineClassifier(pipeline).fit(frame, y)
        assert_allclose(fitted.feature_importances_, [0, 1], atol=1e-9)
    with pytest.raises(AttributeError, match="category"):
        _ = facespace.Logistic().fit(frame, y).coef_


@pytest.mark.parametrize(
    ("pipeline", "name", "reason"),
    [
        ("unit | logistic", "coef_", "unit is not linear"),
        ("knn", "intercept_", "knn is not a linear"),
        ("svm", "coef_", "kernel=linear"),
        ("pca | tree", "feature_importances_", "outputs of pca"),
        ("calibrate([knn])", "feature_importances_", "does not measure"),
    ],
)
def test_a_missing_attribute_says_why(pipeline, name, reason):
    fitted = facespace.PipelineClassifier(pipeline).fit(*table(2))
    with pytest.raises(AttributeError, match=reason):
        getattr(fitted, name)
    assert pipeline in fitted._repr_html_()


def test_an_unfitted_estimator_has_no_coefficients():
    assert not hasattr(facespace.Logistic(), "coef_")
    with pytest.raises(NotFittedError):
        facespace.LDA().predict([[1.0]])


def test_a_blend_s_margins_agree_with_its_answers_for_a_rare_class():
    X, _ = table(2, rows=300)
    y = X[:, 0] + np.random.default_rng(1).normal(size=300) > 3.7
    fitted = facespace.PipelineClassifier("calibrate([logistic])").fit(X, y)
    assert (fitted.predict(X) != fitted.predict_proba(X).argmax(axis=1)).any()
    assert_array_equal(fitted.decision_function(X) > 0, fitted.predict(X))


@pytest.mark.parametrize(
    "estimator",
    [
        facespace.Logistic(),
        facespace.SVM(kernel="linear"),
        facespace.LDA(),
        facespace.Tree(),
        facespace.Forest(),
        facespace.AdaBoost(max_depth=1),  # as scikit-learn's; deep trees also fit the noise
        facespace.Boost(),
        facespace.PipelineClassifier(),
        facespace.PipelineClassifier("standardize | logistic"),
    ],
    ids=repr,
)
def test_scikit_learn_s_tools_find_the_features_that_matter(estimator):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 5)), columns=list("abcde"))
    y = X["b"] - X["e"] > 0
    for selector in (RFE(estimator, n_features_to_select=2), SelectFromModel(estimator)):
        assert list(selector.fit(X, y).get_feature_names_out()) == ["b", "e"]
    found = permutation_importance(estimator.fit(X, y), X, y, scoring="roc_auc", random_state=0)
    assert set(np.argsort(found.importances_mean)[-2:]) == {1, 4}
