"""scikit-learn's conventions for arguments, with shortcuts for arrays that already meet them."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from .._arrays import VALUE_TYPES, Array, is_sparse, numbers
from .._columns import is_mixed

Seed: TypeAlias = int | np.random.RandomState | None
ClassWeight: TypeAlias = str | Mapping[Any, float] | None


def samples(estimator: object, X: ArrayLike) -> Any:
    """Rows, which may be sparse or hold text, or images. The library looks for NaN itself."""
    if type(X) is np.ndarray and X.dtype in VALUE_TYPES and X.ndim in (2, 3) and X.size:
        return X
    if is_mixed(X):
        return X
    if np.ma.isMaskedArray(X):  # scikit-learn would drop the mask
        X = numbers(X)
    # SciPy's change of type would sort the user's matrix in place.
    types = None if is_sparse(X) else VALUE_TYPES
    checked: Array = check_array(
        X,
        accept_sparse="csr",
        dtype=types,
        order="C",
        ensure_all_finite=False,
        allow_nd=True,
        estimator=estimator,
    )
    return checked


def classes_and_labels(y: ArrayLike) -> tuple[Array, Array]:
    """The sorted classes, and each row's index among them."""
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind == "i" and y.size:
        if y.min() >= 0 and y.max() < y.size:  # counting is much quicker than sorting
            present = np.bincount(y) > 0
            classes = np.flatnonzero(present).astype(y.dtype)
            return classes, y if present.all() else (np.cumsum(present) - 1)[y]
    else:
        y = column_or_1d(y, warn=True)
        check_array(y, dtype=None, ensure_2d=False, input_name="y")
        check_classification_targets(y)
    return np.unique(y, return_inverse=True)


def weights_by_class(
    by_class: Mapping[Any, float], classes: Array, labels: Array, sample_weight: ArrayLike | None
) -> Array:
    """Each row's weight times its class's, which is 1 unless given."""
    factors = compute_class_weight(dict(by_class), classes=classes, y=classes)[labels]
    if sample_weight is None:
        return np.asarray(factors)
    check_consistent_length(labels, sample_weight)
    return np.asarray(factors * column_or_1d(sample_weight))


def seed(random_state: Seed) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def threads(n_jobs: int | None) -> int:
    """The library's count, in which 0 stands for every core."""
    if n_jobs is None or n_jobs == -1:
        return 0
    if n_jobs > 0:
        return n_jobs
    from joblib import effective_n_jobs

    return int(effective_n_jobs(n_jobs))


def argument(name: str, value: object) -> str:
    """One parameter of a stage, as a pipeline's text has it."""
    if isinstance(value, bool | np.bool_):
        return f"{name}={str(value).lower()}"
    if isinstance(value, int | float | Real) or (isinstance(value, str) and value.isidentifier()):
        return f"{name}={value}"
    raise ValueError(f"{name} must be one number, flag or choice, not {value!r}")
