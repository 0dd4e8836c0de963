"""Boost with its defaults, beside scikit-learn's boosting with its own."""

import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from facespace.estimators import Boost


@pytest.mark.parametrize(("rows", "classes"), [(60, 2), (600, 3), (12000, 2)])
def test_is_about_as_accurate_as_scikit_learn(rows, classes):
    x, y = make_classification(
        rows + 4000, 12, n_informative=5, n_classes=classes, flip_y=0.1, random_state=1
    )
    ours = Boost().fit(x[:rows], y[:rows]).predict_proba(x[rows:])
    with threadpool_limits(1):
        peer = HistGradientBoostingClassifier(random_state=0).fit(x[:rows], y[:rows])
        theirs = peer.predict_proba(x[rows:])
    truth = y[rows:]
    assert (ours.argmax(1) == truth).mean() > (theirs.argmax(1) == truth).mean() - 0.015
    assert log_loss(truth, ours) < 1.03 * log_loss(truth, theirs)
