import numpy as np
import pytest

import facespace


def test_an_evaluation_describes_its_methods_and_keeps_its_warnings():
    X = np.random.default_rng(0).normal(size=(41, 3))
    y = ["a", "b"] * 20 + ["lone"]
    with pytest.warns(facespace.FacespaceWarning) as given:
        result = facespace.evaluate("knn", X, y, groups=np.arange(41) // 4, split="kfold:3", seed=9)
    assert result["warnings"] == sorted(str(warning.message) for warning in given)
    for fact in ("41 samples of 3 features", "11 groups", "3-fold", "seed 9", "'lone'"):
        assert fact in result["methods"]
