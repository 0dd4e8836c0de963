"""Metrics against scikit-learn's on the same predictions, and what goes by them."""

import numpy as np
import pytest
from sklearn import metrics

import facespace
from facespace.estimators import PipelineClassifier

KEYS = {
    "accuracy": "accuracy",
    "balanced": "balanced_accuracy",
    "auc": "auc",
    "log-loss": "log_loss",
}


def blobs(sizes, gap=1.0, seed=0):
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return random.normal(size=(len(y), 4)) + gap * random.normal(size=(len(sizes), 4))[y], y


def reference(key, tested, rows, weights=None):
    truth, named = tested["truth"][rows], tested["prediction"][rows]
    scores = tested["probabilities"][rows]
    weights = None if weights is None else weights[tested["row"][rows]]
    if key == "log_loss":
        return metrics.log_loss(truth, scores, sample_weight=weights, labels=range(scores.shape[1]))
    if key == "auc":
        scores = scores[:, 1] if scores.shape[1] == 2 else scores
        return metrics.roc_auc_score(truth, scores, sample_weight=weights, multi_class="ovr")
    return getattr(metrics, f"{key}_score")(truth, named, sample_weight=weights)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("sizes", [(70, 23), (40, 17, 28), (9,) * 40])
@pytest.mark.parametrize("pipeline", ["logistic", "tree"])  # a tree's scores tie, and are often 0
def test_metrics_equal_scikit_learns(pipeline, sizes, weighted):
    X, y = blobs(sizes)
    weights = np.random.default_rng(1).uniform(0.1, 3, len(y)) if weighted else None
    (result,) = facespace.evaluate(
        pipeline, X, y, split="kfold:3", repeats=2, sample_weight=weights, predictions=True
    )["results"]
    tested = result["predictions"]
    assert (tested["truth"] == y[tested["row"]]).all()
    trial = tested["repeat"] * 3 + tested["fold"]
    for key in KEYS.values():
        folds = [reference(key, tested, trial == t, weights) for t in range(6)]
        assert result[key]["trials"] == pytest.approx(folds, abs=1e-12)
        if key == "balanced_accuracy":
            folds = [reference(key, tested, tested["repeat"] == r, weights) for r in range(2)]
        assert result[key]["mean"] == pytest.approx(np.mean(folds), abs=1e-12)


@pytest.mark.parametrize("folds", [3, 5, 20])
def test_a_class_that_is_never_named_halves_the_balanced_accuracy(folds):
    X, y = blobs((18, 2), gap=0)
    (result,) = facespace.evaluate("knn(k=9)", X, y, split=f"kfold:{folds}")["results"]
    assert result["balanced_accuracy"]["trials"] == pytest.approx([0.5] * folds)
    assert result["balanced_accuracy"]["mean"] == pytest.approx(0.5)


def test_auc_is_of_the_folds_that_have_the_class():
    X, y = blobs((40, 3))
    (result,) = facespace.evaluate("logistic", X, y, predictions=True)["results"]
    tested = result["predictions"]
    folds = tested["fold"][tested["truth"] == 1]
    expected = np.mean([reference("auc", tested, tested["fold"] == fold) for fold in folds])
    assert result["auc"]["mean"] == pytest.approx(expected)


def test_auc_pools_the_rows_when_one_is_left_out():
    X, y = blobs((15, 15))
    report = facespace.evaluate(
        ["logistic", "knn"], X, y, split="kfold:30", metric="auc", predictions=True
    )
    areas = [reference("auc", one["predictions"], slice(None)) for one in report["results"]]
    assert [one["auc"]["mean"] for one in report["results"]] == pytest.approx(areas)
    assert report["comparisons"][0]["difference"] == pytest.approx(areas[0] - areas[1])


@pytest.mark.parametrize("split", ["kfold:4", "holdout:0.5"])
@pytest.mark.parametrize("metric", KEYS)
def test_comparisons_go_by_the_metric(metric, split):
    X, y = blobs((90, 31), gap=0.5)
    report = facespace.evaluate({"a": "logistic", "b": "knn"}, X, y, metric=metric, split=split)
    a, b = report["results"]
    assert (report["metric"], a["name"], a["pipeline"]) == (KEYS[metric], "a", "logistic")
    lead = a[KEYS[metric]]["mean"] - b[KEYS[metric]]["mean"]
    assert report["comparisons"][0]["difference"] == pytest.approx(lead)


def test_the_jackknife_of_a_mean_is_the_paired_t_test():
    stats = pytest.importorskip("scipy.stats")
    X, y = blobs((60, 60), gap=0.5)
    pipelines = ["logistic", "knn(k=3)"]
    report = facespace.evaluate(
        pipelines, X, y, split="holdout:50", metric="log-loss", predictions=True
    )
    losses = [
        -np.log(np.maximum(tested["probabilities"][np.arange(50), tested["truth"]], 2.0**-52))
        for tested in (one["predictions"] for one in report["results"])
    ]
    assert report["comparison_test"] == "jackknife"
    assert report["comparisons"][0]["p"] == pytest.approx(stats.ttest_rel(*losses).pvalue)


def test_curves_are_those_of_the_pooled_rows():
    X, y = blobs((900, 300), gap=0.5)
    (result,) = facespace.evaluate("logistic", X, y, predictions=True)["results"]
    truth, scores = result["predictions"]["truth"], result["predictions"]["probabilities"][:, 1]
    (roc,), (precision,) = result["curves"]["roc"], result["curves"]["precision_recall"]
    exact = np.transpose(metrics.roc_curve(truth, scores, drop_intermediate=False)[:2])
    assert 100 < len(roc["points"]) <= 200
    assert all(np.abs(exact - point).sum(axis=1).min() < 1e-12 for point in roc["points"])
    assert precision["average_precision"] == pytest.approx(
        metrics.average_precision_score(truth, scores)
    )
    tenths, bins = np.argsort(scores).reshape(10, -1), result["curves"]["calibration"]["bins"]
    assert [one["observed"] for one in bins] == pytest.approx(truth[tenths].mean(axis=1))
    assert [one["predicted"] for one in bins] == pytest.approx(scores[tenths].mean(axis=1))


@pytest.mark.filterwarnings("ignore::facespace.FacespaceWarning")
def test_a_test_sets_own_class_scores_zero():
    X, y = blobs((30, 30, 30))
    report = facespace.evaluate("logistic", X[y < 2], y[y < 2], test=(X, y), predictions=True)
    (result,) = report["results"]
    scores = np.c_[result["predictions"]["probabilities"], np.zeros(90)]
    assert result["log_loss"]["mean"] == pytest.approx(metrics.log_loss(y, scores))
    assert result["auc"]["mean"] == pytest.approx(
        metrics.roc_auc_score(y, scores, multi_class="ovr")
    )


def chosen(model):
    (winner,) = (one["pipeline"] for one in model.describe()["search"] if one["chosen"])
    return winner


@pytest.mark.filterwarnings("ignore:knn ignores sample weights")
def test_a_rare_class_or_weights_change_what_a_search_picks():
    X, y = blobs((570, 30), gap=0.5)
    pipeline = "knn(k={1,99})"
    assert chosen(facespace.fit(pipeline, X, y, metric="accuracy")) == "knn(k=99)"
    model = facespace.fit(pipeline, X, y)
    assert (model.describe()["metric"], chosen(model)) == ("balanced_accuracy", "knn(k=1)")
    assert facespace.evaluate(pipeline, X, y)["metric"] == "balanced_accuracy"
    weighted = facespace.fit(pipeline, X, y, metric="accuracy", sample_weight=1 + 4.0 * y)
    assert weighted.describe()["search"][1]["accuracy"] < 0.85


def test_the_lowest_log_loss_wins_and_the_file_keeps_it(tmp_path):
    X, y = blobs((100, 100), gap=0.5)
    model = PipelineClassifier("knn(k={1,31})", metric="log-loss").fit(X, y).model_
    model.save(tmp_path / "model.fsp")
    loaded = facespace.Model.load(tmp_path / "model.fsp")
    assert (loaded.describe()["metric"], chosen(loaded)) == ("log_loss", "knn(k=31)")
    assert loaded.describe()["search"] == model.describe()["search"]


def test_one_standard_error_takes_the_fewest_features_that_do_as_well():
    random = np.random.default_rng(0)
    y = np.arange(300) % 2
    X = random.normal(size=(300, 30)) + y[:, None] / np.arange(1, 31)
    pipeline = "fisher_score(k={30,20,12,8,5,3,2,1}) | logistic"
    search = facespace.fit(pipeline, X, y, one_se=True).describe()["search"]
    best = max(search, key=lambda one: one["score"])
    error = best["score_ci95"] / 2.7764451  # Student's t for five folds
    near = [one for one in search if one["score"] >= best["score"] - error]
    simplest = min(near, key=lambda one: one["dimension"])
    assert (
        simplest["chosen"] and search[-1]["dimension"] < simplest["dimension"] < best["dimension"]
    )


@pytest.mark.parametrize("metric", ["auc", "log-loss"])
def test_a_wrapper_goes_by_the_metric(metric):
    """The first feature gives away a few rows of the small class. The second ranks all rows
    better, but never makes the small class the likelier."""
    random = np.random.default_rng(0)
    y = (np.arange(600) % 8 == 0).astype(int)
    X = np.c_[5.0 * (np.arange(600) % 80 == 0), np.maximum(y, random.random(600) < 0.4)]
    pipeline = "wrapper([logistic], k=1)"
    assert facespace.fit(pipeline, X, y).arrays(0)["indices"].tolist() == [0]
    assert facespace.fit(pipeline, X, y, metric=metric).arrays(0)["indices"].tolist() == [1]


def test_an_unknown_metric_is_refused():
    with pytest.raises(ValueError, match="accuracy, balanced, auc or log-loss"):
        facespace.fit("knn", *blobs((5, 5)), metric="f1")
