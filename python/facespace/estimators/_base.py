"""All that the estimators do. Their subclasses only name a stage and hold its parameters."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from .._arrays import Array, NamedValues, is_sparse, new_data
from .._columns import check_one_order, is_frame, is_pandas
from .._model import Model
from .._training import fit
from . import _inputs
from ._inputs import ClassWeight, Seed

# scikit-learn's names for what the library calls otherwise.
ALIASES = {"n_iter_": "iterations", "statistics_": "fill", "oob_score_": "oob_accuracy"}


class Estimator(BaseEstimator):
    _stage: ClassVar[str]
    _parameters: ClassVar[tuple[str, ...]] = ()
    _capabilities: ClassVar[tuple[str, ...]] = ()

    model_: Model
    n_features_in_: int
    n_jobs: int | None
    class_weight: ClassWeight = None
    random_state: Seed = 0
    shape: tuple[int, int] | None = None

    def _members(self) -> Sequence[str]:
        members = vars(self).get("members", vars(self).get("member", ()))
        return [members] if isinstance(members, str) else members

    def _text(self) -> str | None:
        arguments = [f"[{member}]" for member in self._members()]
        for name in self._parameters:
            if (value := getattr(self, name)) is not None:
                arguments.append(_inputs.argument(name, value))
        return f"{self._stage}({', '.join(arguments)})"

    def _samples(self, X: ArrayLike, *, reset: bool) -> Any:
        """Also records, or checks, the number and names of the features."""
        named = type(X) is not np.ndarray or "feature_names_in_" in vars(self)
        if named:
            validate_data(self, X, reset=reset, skip_check_array=True, ensure_2d=False)
        values = _inputs.samples(self, X)
        features = math.prod(values.shape[1:])
        if reset:
            self.n_features_in_ = features
        elif len(values.shape) == 2 and features != self.n_features_in_:
            raise ValueError(
                f"X has {features} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return values

    def _fit(self, X: ArrayLike, y: ArrayLike | None, **options: Any) -> Self:
        self.__dict__.pop("model_", None)
        check_one_order(X=X, y=y, **options)
        values = self._samples(X, reset=True)
        classes = labels = None
        if y is None and "needs_labels" in self._capabilities:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        if y is not None and {"needs_labels", "takes_labels"}.intersection(self._capabilities):
            classes, labels = _inputs.classes_and_labels(y)
            if isinstance(self.class_weight, Mapping):
                options["sample_weight"] = _inputs.weights_by_class(
                    self.class_weight, classes, labels, options.get("sample_weight")
                )
        self.model_ = fit(
            self._text(),
            values,
            labels,
            class_names=classes,
            feature_names=vars(self).get("feature_names_in_"),
            class_weight=None if isinstance(self.class_weight, Mapping) else self.class_weight,
            shape=self.shape,
            seed=_inputs.seed(self.random_state),
            threads=_inputs.threads(self.n_jobs),
            **options,
        )
        return self

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn from the rows or images `X` and, if the method uses them, their classes `y`."""
        return self._fit(X, y)

    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self.model_

    def _apply(self, method: Callable[[Model, Array], Array], X: ArrayLike) -> Array:
        model = self._fitted()
        model.threads = _inputs.threads(self.n_jobs)
        values = self._samples(X, reset=False)
        if "feature_names_in_" in vars(self) and type(values) is np.ndarray and values.ndim == 2:
            values = NamedValues(values, vars(self)["feature_names_in_"])
        result = method(model, values)
        return np.asarray(result) if is_frame(values) else result

    def _learnt(self) -> dict[str, Array]:
        """The arrays and diagnostics of the estimator's own stage."""
        return self._fitted().arrays(0)

    def _scores(self) -> Array:
        """Each feature's, in the input's order. NaN where a selector scores only what it keeps."""
        if "all_scores" in (learnt := self._learnt()):
            return learnt["all_scores"]
        scores = np.full(self.n_features_in_, np.nan if isinstance(self, Selector) else 0.0)
        for feature in self.model_.selection()["features"]:
            scores[feature["index"]] = feature["score"]
        return scores

    def __getattr__(self, name: str) -> Any:
        if isinstance(declared := getattr(type(self), name, None), property):
            return declared.__get__(self)  # which has failed, and says why
        if name.endswith("_") and not name.startswith("_") and self.__sklearn_is_fitted__():
            value = self._learnt().get(ALIASES.get(name, name[:-1]))
            if value is not None and name == "scores_":
                return self._scores()
            if value is not None:
                return value if value.ndim else value.item()
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        learnt = self._learnt() if self.__sklearn_is_fitted__() else {}
        return [*super().__dir__(), *(f"{name}_" for name in learnt)]

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = "needs_labels" in self._capabilities
        tags.input_tags.allow_nan = self._takes_missing()
        tags.input_tags.positive_only = "needs_nonnegative" in self._capabilities
        tags.input_tags.sparse = True
        tags.input_tags.three_d_array = True
        return tags

    def _takes_missing(self) -> bool:
        members = self._members()
        return "fills_missing" in self._capabilities and all(map(starts_with_impute, members))


def starts_with_impute(pipeline: str) -> bool:
    return pipeline.lstrip().lower().startswith("impute")


class Weighted(Estimator):
    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows or images `X`, their classes `y` and optionally a weight for each."""
        return self._fit(X, y, sample_weight=sample_weight)


class Classifier(ClassifierMixin, Estimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # A model of counts does badly on the Gaussian blobs that scikit-learn checks with.
        tags.classifier_tags.poor_score = tags.input_tags.positive_only
        return tags

    @property
    def classes_(self) -> Array:
        """The classes, sorted."""
        return self._fitted().classes

    def predict_proba(self, X: ArrayLike) -> Array:
        """A score for each sample and class, in the order of `classes_`. Each row sums to 1."""
        return self._apply(Model.scores, X)

    def predict(self, X: ArrayLike) -> Array:
        """The class of each sample."""
        labels = self._apply(Model.predict_codes, X)
        return self.classes_.take(labels)


class Transformer(TransformerMixin, Estimator):
    def transform(self, X: ArrayLike) -> Array:
        """The new features of each sample. An image, too, comes out as one row."""
        return self._apply(Model.transform, X)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Array:
        """The input's names where columns keep their meaning, and otherwise like pca0, pca1."""
        names = input_names(self, input_features)
        if "keeps_columns" in self._capabilities:
            return self.model_._output_names() if self.model_._categories else names
        outputs = self.model_.describe()["stages"][0]["outputs"]
        return np.array([f"{self._stage}{column}" for column in range(outputs)], object)


def input_names(estimator: Estimator, given: ArrayLike | None) -> Array:
    estimator._fitted()
    names: Array = OneToOneFeatureMixin.get_feature_names_out(estimator, given)
    return names


class Ranking(Estimator):
    """For stages that keep some features, and order them."""

    def get_support(self, indices: bool = False) -> Array:
        """A mask of the features that were kept, or their indices in rising order."""
        mask = self._get_support_mask()
        return np.flatnonzero(mask) if indices else mask

    def _kept(self) -> Array:
        """Best first. A stage's own indices may count the one-hot columns of categories."""
        if not self._fitted()._categories:
            return self._learnt()["indices"]
        return np.array([one["index"] for one in self.model_.selection()["features"]], int)

    def _get_support_mask(self) -> Array:
        kept = self._kept()
        mask = np.zeros(self.n_features_in_, bool)
        mask[kept] = True
        return mask

    @property
    def ranking_(self) -> Array:
        """Each feature's rank: 1 for the best, and one more than the last for all not kept."""
        kept = self._kept()
        ranks = np.full(self.n_features_in_, len(kept) + 1)
        ranks[kept] = np.arange(1, len(kept) + 1)
        return ranks


class Selector(Ranking, SelectorMixin, TransformerMixin, Estimator):
    """As in scikit-learn, the kept columns stay in the input's order."""

    def transform(self, X: ArrayLike) -> Any:
        """The columns of `X` that were kept, in their order. A frame with text stays a frame."""
        kept = self.get_support(indices=True)
        values = self._samples(X, reset=False)
        names = vars(self).get("feature_names_in_")
        new_data(
            values, _inputs.threads(self.n_jobs), missing=False, feature_names=names
        )  # refuses NaN
        if is_pandas(values):  # as an array, it would forget which columns are categories
            return values.iloc[:, kept]
        if is_sparse(values) or is_frame(values):
            return values[:, kept]
        return values.reshape(len(values), -1).take(kept, axis=1)
