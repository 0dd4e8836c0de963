"""What scikit-learn's counterparts offer beyond fitting and predicting, from a model's arrays.

An attribute that a fitted model lacks raises AttributeError, since scikit-learn asks by hasattr.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.utils import check_array

from .._arrays import Array, is_sparse
from .._model import Model
from ._base import Classifier, Estimator, Transformer

Result = TypeVar("Result")


def _if_it_has(name: str, find: Callable[[], Result]) -> Result:
    try:
        return find()
    except ValueError as error:
        raise AttributeError(f"there is no {name}: {error}") from None


def _for_two_classes(by_class: Array) -> Array:
    """Of two classes' rows, scikit-learn keeps one: what speaks for the second."""
    return by_class[1:] - by_class[:1] if len(by_class) == 2 else by_class


class Margins(Classifier):
    def _margins(self, X: ArrayLike) -> Array:
        return self._apply(Model.margins, X)

    def decision_function(self, X: ArrayLike) -> Array:
        """A margin for each sample and class. Two classes have one, positive for the second."""
        margins = self._margins(X)
        return margins[:, 1] - margins[:, 0] if margins.shape[1] == 2 else margins


class Linear(Estimator):
    def _coefficients(self) -> tuple[Array, Array]:
        return self._fitted().coefficients()

    @property
    def coef_(self) -> Array:
        """The weights of a linear model, in the input's units, with a column for each feature."""
        return _if_it_has("coef_", self._coefficients)[0]

    @property
    def intercept_(self) -> Array:
        """What is added to the product of a sample with each row of `coef_`."""
        return _if_it_has("intercept_", self._coefficients)[1]


class Importances(Estimator):
    @property
    def feature_importances_(self) -> Array:
        """Each input feature's share of what the classifier goes by."""
        return _if_it_has("feature_importances_", self._fitted().importances)


class Regression(Linear):
    """A projection, whose outputs are X @ coef_.T + intercept_."""

    def _coefficients(self) -> tuple[Array, Array]:
        learnt = self._learnt()
        if self.model_._categories:
            raise ValueError("a category has one for each of its levels; see components_")
        return learnt["components"], -learnt["components"] @ learnt["mean"]


class Discriminant(Regression, Margins):
    """LDA also classifies, by Bayes' rule along the directions that it keeps."""

    def _rule(self, name: str) -> Array:
        if name not in (learnt := self._learnt()):
            raise AttributeError("this LDA was fitted by an earlier version; fit it again")
        return learnt[name]

    def _margins(self, X: ArrayLike) -> Array:
        outputs = self._apply(Model.transform, X)
        return np.asarray(outputs @ self._rule("discriminants").T + self._rule("offsets"))

    def _coefficients(self) -> tuple[Array, Array]:
        weights, intercepts = super()._coefficients()
        rule = _for_two_classes(self._rule("discriminants"))
        return rule @ weights, rule @ intercepts + _for_two_classes(self._rule("offsets"))

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's probability, if the classes are normal with one covariance."""
        return np.asarray(softmax(self._margins(X), axis=1))

    def predict(self, X: ArrayLike) -> Array:
        """The likeliest class of each sample, along the directions that were kept."""
        labels = self._margins(X).argmax(axis=1)
        return np.asarray(self.classes_.take(labels))

    @property
    def explained_variance_ratio_(self) -> Array:
        """Each direction's share of the variance between the classes."""
        return self._rule("ratios")


def _deviations(learnt: dict[str, Array]) -> Array:
    """The stage keeps 1 over each, or 0 for a constant column."""
    scale = learnt["scale"]
    return np.asarray(np.divide(1, scale, out=np.zeros_like(scale), where=scale > 0))


def _undo_pca(learnt: dict[str, Array], outputs: Array) -> Array:
    """The components are orthogonal, but whitening changes their lengths."""
    squares = np.square(learnt["components"]).sum(axis=1)
    along = outputs / np.where(squares > 0, squares, 1)
    return np.asarray(along @ learnt["components"] + learnt["mean"])


def _undo(stage: dict[str, Any], learnt: dict[str, Array], outputs: Array) -> Array:
    if stage["name"] == "standardize":
        return np.asarray(outputs * _deviations(learnt) + learnt["mean"])
    if stage["name"] == "pca":
        return _undo_pca(learnt, outputs)
    if stage["name"] == "log1p":
        return np.asarray(np.expm1(outputs))
    if stage["name"] == "impute":
        return outputs
    if "indices" in learnt and "components" not in learnt:
        inputs = np.zeros((len(outputs), stage["inputs"]))
        inputs[:, learnt["indices"]] = outputs
        return inputs
    raise ValueError(f"{stage['name']} has no inverse")


class Invertible(Transformer):
    def _transforms(self) -> list[dict[str, Any]]:
        """The descriptions of the stages that `transform` applies."""
        return list(self._fitted().describe()["stages"])

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Samples in the input's units and columns, from what `transform` gave.

        It undoes `standardize`, `log1p`, `pca` and selectors, whose dropped columns come back as 0.
        """
        stages = self._transforms()
        if self.model_._categories:
            raise ValueError("one-hot columns cannot be turned back into categories")
        checked = check_array(X, accept_sparse=True, dtype=np.float64)
        values: Array = checked.toarray() if is_sparse(checked) else checked
        if stages and values.shape[1] != stages[-1]["outputs"]:
            raise ValueError(
                f"X has {values.shape[1]} columns, but transform gives {stages[-1]['outputs']}"
            )
        for position, stage in reversed(list(enumerate(stages))):
            values = _undo(stage, self.model_.arrays(position), values)
        return values


class Scaler(Invertible):
    @property
    def scale_(self) -> Array:
        """Each feature's standard deviation, or 1 if it is constant."""
        deviations = _deviations(self._learnt())
        return np.where(deviations > 0, deviations, 1)

    @property
    def var_(self) -> Array:
        """Each feature's variance."""
        return np.asarray(np.square(_deviations(self._learnt())))


class PrincipalAxes(Invertible):
    @property
    def n_components_(self) -> int:
        """The number of components that were kept."""
        return len(self.explained_variance_)

    @property
    def explained_variance_(self) -> Array:
        """The variance along each component."""
        return self._learnt()["variances"]

    @property
    def explained_variance_ratio_(self) -> Array:
        """Each component's share of all the variance."""
        return self.explained_variance_ / (self._learnt()["total_variance"].item() or 1)
