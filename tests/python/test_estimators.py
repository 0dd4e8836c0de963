"""The estimators keep scikit-learn's conventions, and give what the library gives."""

import inspect
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition, feature_selection
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import estimator_checks, get_tags

import facespace
from facespace import estimators

GENERATOR = runpy.run_path(str(Path(__file__).parents[2] / "tools/write_estimators.py"))
IRIS, SPECIES = load_iris(return_X_y=True)
REQUIRED = {
    "concat": [["standardize", "pca"]],
    "wrapper": ["naive_bayes"],
    "vote": [["naive_bayes", "tree", "knn"]],
    "blend": [["naive_bayes", "logistic"]],
    "calibrate": ["logistic"],
    "mirror": ["knn"],
    "shift": ["knn"],
}


def of_stages(images):
    return [
        getattr(facespace, GENERATOR["class_name"](stage["name"]))(*REQUIRED.get(stage["name"], []))
        for stage in facespace.stages()["stages"]
        if stage["capabilities"]["needs_images"] == images
        and stage["name"] not in GENERATOR["NEED_NETWORKS"]
    ]


FOR_TABLES = [
    *of_stages(images=False),
    facespace.PipelineClassifier(),
    facespace.PipelineClassifier("standardize | logistic"),
    facespace.PipelineTransformer("standardize | pca"),
]

AS_REPEATS = "check_sample_weight_equivalence_on_dense_data"
AS_SPARSE_REPEATS = "check_sample_weight_equivalence_on_sparse_data"
BY_CLASS = "check_class_weight_classifiers"
SPLITS = "repeats of a row fall on both sides of the inner splits"
PURE = "a pure leaf or a single neighbour names its class whatever the weights"
EXPECTED_FAILURES = {
    # scikit-learn excuses its counterparts from AS_REPEATS too.
    "AdaBoost": {AS_REPEATS: "the smallest node that is split counts rows", BY_CLASS: PURE},
    "Forest": {AS_REPEATS: "bootstrap samples are drawn by row", BY_CLASS: PURE},
    "Boost": {AS_REPEATS: "the bins and the smallest leaf count rows"},
    "SVM": {AS_REPEATS: "the default gamma and the calibration of the scores count rows"},
    # These follow from the method. scikit-learn's trees pass BY_CLASS only because the check limits
    # their leaves, and its other counterparts have no class_weight.
    "Tree": {BY_CLASS: PURE},
    "KNN": {BY_CLASS: PURE},
    "Vote": {BY_CLASS: PURE},
    "MultinomialBayes": {BY_CLASS: "the check gives negative values"},
    "MLP": {AS_REPEATS: "batches, and the rows that decide when to stop, are drawn by row"},
    "Blend": {AS_REPEATS: SPLITS},
    "Calibrate": {AS_REPEATS: SPLITS},
    "Wrapper": {AS_REPEATS: SPLITS},
    "default": {AS_REPEATS: SPLITS},
}


def name_of(estimator):
    default = getattr(estimator, "pipeline", "") is None
    return "default" if default else type(estimator).__name__


def output(estimator, X):
    return estimator.predict_proba(X) if is_classifier(estimator) else estimator.transform(X)


def test_the_generated_module_is_current():
    written = GENERATOR["MODULE"].read_text(encoding="utf-8")
    assert written == GENERATOR["module"](), "run tools/write_estimators.py"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", FOR_TABLES, ids=name_of)
def test_check_estimator(estimator):
    listed = EXPECTED_FAILURES.get(name_of(estimator), {})
    expected = listed | ({AS_SPARSE_REPEATS: listed[AS_REPEATS]} if AS_REPEATS in listed else {})
    results = estimator_checks.check_estimator(
        estimator, expected_failed_checks=expected, on_fail=None, on_skip=None
    )
    failed = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    assert not failed
    assert {each["check_name"] for each in results if each["status"] == "xfail"} == set(expected)
    assert len(listed) <= 3


@pytest.mark.parametrize(
    "estimator",
    [facespace.Tree(prune=1e-3), facespace.Forest(prune=1e-3), facespace.KNN(k=9)],
    ids=name_of,
)
def test_class_weights_count_where_classes_mix(estimator):
    estimator_checks.check_class_weight_classifiers(name_of(estimator), estimator)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", FOR_TABLES, ids=name_of)
def test_pandas_names_carry_through(estimator):
    name = type(estimator).__name__
    estimator_checks.check_dataframe_column_names_consistency(name, estimator)
    if hasattr(estimator, "transform"):
        estimator_checks.check_get_feature_names_out_error(name, estimator)
        estimator_checks.check_transformer_get_feature_names_out_pandas(name, estimator)
        estimator_checks.check_set_output_transform_pandas(name, estimator)


@pytest.mark.parametrize("estimator", FOR_TABLES, ids=name_of)
def test_in_a_parallel_grid_search(estimator):
    if is_classifier(estimator):
        counts = get_tags(estimator).input_tags.positive_only
        scale = facespace.Log1p() if counts else facespace.Standardize()
        steps, grid = [("scale", scale), ("tried", estimator)], {"scale": [scale, "passthrough"]}
    else:
        steps, grid = [("tried", estimator), ("knn", facespace.KNN())], {"knn__k": [3, 5]}
    search = GridSearchCV(Pipeline(steps), grid, cv=3, n_jobs=2, error_score="raise")
    assert search.fit(IRIS, SPECIES).best_score_ > 0.9


@pytest.mark.parametrize("estimator", FOR_TABLES[:-3], ids=name_of)
def test_defaults_are_the_stage_s_and_only_random_stages_have_a_seed(estimator):
    fitted = clone(estimator).fit(IRIS, SPECIES)
    members = ", ".join(f"[{member}]" for member in fitted._members())
    seed = 0 if "random_state" in fitted.get_params() else 1
    model = facespace.fit(f"{fitted._stage}({members})", IRIS, SPECIES, seed=seed)
    assert model.describe()["pipeline"] == fitted.model_.describe()["pipeline"]
    for name, value in model.arrays(0).items():
        assert_array_equal(fitted.model_.arrays(0)[name], value)
    for name in inspect.get_annotations(type(fitted)):
        assert getattr(fitted, name) is not None


@pytest.mark.parametrize("estimator", of_stages(images=True), ids=name_of)
def test_images_come_stacked_or_in_rows(estimator):
    labels = np.arange(12) % 3
    images = np.random.default_rng(0).integers(0, 256, (12, 40, 32), np.uint8)
    rows = images.reshape(12, -1)
    stacked = output(clone(estimator).fit(images, labels), images)
    flat = output(clone(estimator).set_params(shape=(40, 32)).fit(rows, labels), rows)
    assert_array_equal(stacked, flat)
    with pytest.raises(ValueError, match="images"):
        clone(estimator).fit(rows, labels)


def test_embed_gives_a_unit_vector_for_each_face(networks, faces):
    vectors = facespace.Embed().fit_transform(facespace.load(faces).X[::20])
    assert vectors.shape == (3, 128)
    assert_allclose(np.linalg.norm(vectors, axis=1), 1)


def test_image_stages_chain():
    labels = np.arange(12) % 3
    images = np.random.default_rng(0).integers(0, 256, (12, 40, 32), np.uint8)
    chain = make_pipeline(
        facespace.Resize(width=24, height=30), facespace.LBP(grid=2, shape=(30, 24))
    )
    whole = facespace.PipelineTransformer("resize(width=24, height=30) | lbp(grid=2)")
    assert_array_equal(chain.fit_transform(images, labels), whole.fit_transform(images, labels))


def test_pca_takes_either_size_and_agrees_with_scikit_learn():
    ours, theirs = facespace.PCA(components=3).fit(IRIS), decomposition.PCA(3).fit(IRIS)
    assert_allclose(abs(ours.components_), abs(theirs.components_), atol=1e-9)
    assert ours.explained_ == pytest.approx(theirs.explained_variance_ratio_.sum())
    assert "components_" in dir(ours)
    assert facespace.PCA(variance=0.5).fit_transform(IRIS).shape == (150, 1)
    with pytest.raises(ValueError, match="variance"):
        facespace.PCA(components=2, variance=0.5).fit(IRIS)


def test_a_selector_ranks_and_keeps_the_columns_in_order():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    selector = facespace.FisherScore(k=3).fit(frame, SPECIES)
    best = np.argsort(-feature_selection.f_classif(IRIS, SPECIES)[0])
    assert_array_equal(selector.indices_, best[:3])
    assert_array_equal(selector.ranking_, np.argsort(best) + 1)
    assert list(selector.get_feature_names_out()) == ["a", "c", "d"]
    assert_array_equal(selector.transform(frame), IRIS[:, selector.get_support()])


def test_a_sparse_projection_tells_which_features_it_uses():
    lddr = facespace.LDDR(features=2).fit(IRIS, SPECIES)
    assert_array_equal(lddr.get_support(), lddr.components_.any(axis=0))
    assert lddr.get_support().sum() == 2


def test_a_pipeline_names_the_columns_that_it_keeps():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    kept = facespace.PipelineTransformer("impute | fisher_score(k=3)").set_output(
        transform="pandas"
    )
    pd.testing.assert_frame_equal(kept.fit_transform(frame, SPECIES), frame[["c", "d", "a"]])


@pytest.mark.parametrize("classes", [[7, 2, 40], [-1, 5, 1000], ["b", "c", "a"], [2.0, 10.0, 1.0]])
def test_classes_come_back_as_given(classes):
    y = np.array(classes)[SPECIES]
    knn = pickle.loads(pickle.dumps(facespace.KNN().fit(IRIS, y)))
    assert_array_equal(knn.classes_, sorted(classes))
    assert_array_equal(knn.predict(IRIS), y)


def test_the_model_file_has_the_names(tmp_path):
    frame, y = pd.DataFrame(IRIS, columns=list("abcd")), np.array(["x", "y", "z"])[SPECIES]
    fitted = facespace.PipelineClassifier("lda | knn(k={1,3})").fit(frame, y)
    fitted.model_.save(tmp_path / "model.fsp")
    loaded = facespace.Model.load(tmp_path / "model.fsp")
    assert_array_equal(loaded.predict(frame[list("dcba")]), fitted.predict(frame))


def test_random_state_sets_the_seed():
    def thresholds(seed):
        return facespace.Forest(trees=3, random_state=seed).fit(IRIS, SPECIES).thresholds_.tolist()

    assert thresholds(1) == thresholds(1) != thresholds(2)
    assert thresholds(None) != thresholds(None)


@pytest.mark.parametrize("k", [0, 1.5, "{1,3}", [1, 3], True])
def test_a_wrong_parameter_is_named(k):
    with pytest.raises(ValueError, match=r"\bk\b"):
        estimators.KNN(k=k).fit(IRIS, SPECIES)


def test_scikit_learn_is_imported_only_for_an_estimator():
    code = "import sys, facespace; facespace.stages(); sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_elastic_net_ranks_the_features_with_weights():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 20))
    y = 3 * x[:, 7] - x[:, 2] > 0
    model = estimators.Logistic(c=0.05, l1_ratio=1).fit(x, y)
    assert model.indices_.tolist() == [7, 2]
    assert np.flatnonzero(model.components_.any(axis=0)).tolist() == [2, 7]
