"""Estimators for a whole pipeline, given as its text."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .._training import stages
from ._attributes import Importances, Invertible, Linear, Margins
from ._base import Classifier, Estimator, input_names, starts_with_impute
from ._inputs import ClassWeight, Seed


class WholePipeline(Estimator):
    def __init__(
        self,
        pipeline: str | None = None,
        *,
        metric: str | None = None,
        one_se: bool = False,
        class_weight: ClassWeight = None,
        shape: tuple[int, int] | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.pipeline = pipeline
        self.metric = metric
        self.one_se = one_se
        self.class_weight = class_weight
        self.shape = shape
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learn from the rows or images `X` and their classes `y`.

        A stage that cannot use `sample_weight` warns. While candidates in braces are compared,
        the samples of each of the `groups` stay on one side of every split.
        """
        return self._fit(
            X, y, sample_weight=sample_weight, groups=groups, metric=self.metric, one_se=self.one_se
        )

    def _text(self) -> str | None:
        return self.pipeline

    def _learnt(self) -> dict[str, Array]:
        return {}

    def _takes_missing(self) -> bool:
        return self.pipeline is None or starts_with_impute(self.pipeline)


class PipelineClassifier(Margins, Linear, Importances, WholePipeline):
    """Classify by a pipeline, such as ``"standardize | lddr | knn(k={1,3})"``.

    It has `coef_` and `intercept_` if every stage is linear, and `feature_importances_` if its
    classifier measures importance, as the default does. A classifier without margins gives the
    logarithms of its scores as `decision_function`.

    Parameters
    ----------
    pipeline : str, optional
        Stages that end with a classifier. Candidates in braces are chosen by cross-validation.
        Without it, the default: for a table, a blend of classifiers with calibrated probabilities.
    metric : {"accuracy", "balanced", "auc", "log-loss"}, optional
        What searches and wrappers go by; by default "balanced" if a class is rare.
    one_se : bool, default=False
        Take the simplest candidate within one standard error of the best.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted pipeline, which can describe itself and save a file for the command.
    classes_ : ndarray
        The classes, sorted.
    """

    _capabilities = ("needs_labels",)


class PipelineTransformer(Invertible, WholePipeline):
    """Transform by a pipeline, such as ``"standardize | jmi(k=50) | lda"``.

    Parameters
    ----------
    pipeline : str, optional
        The stages. A classifier at the end only serves to choose among candidates in braces.
        Without it, those of the default pipeline.
    metric : {"accuracy", "balanced", "auc", "log-loss"}, optional
        What searches and wrappers go by; by default "balanced" if a class is rare.
    one_se : bool, default=False
        Take the simplest candidate within one standard error of the best.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted pipeline, which can describe itself and save a file for the command.
    """

    _capabilities = ("takes_labels",)

    def _transforms(self) -> list[dict[str, Any]]:
        classifiers = {stage["name"] for stage in stages()["stages"] if stage["role"] == "classify"}
        return [stage for stage in super()._transforms() if stage["name"] not in classifiers]

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Array:
        """The input's names for columns that were only kept or rescaled, and otherwise new ones."""
        names = input_names(self, input_features)
        if self.model_._categories:
            return self.model_._output_names()
        roles = {stage["name"]: stage for stage in stages()["stages"]}
        for position, fitted in enumerate(self.model_.describe()["stages"]):
            stage = roles[fitted["name"]]
            can = stage["capabilities"]
            if stage["role"] == "select":
                names = names[self.model_.arrays(position)["indices"]]
            elif not (stage["role"] == "classify" or can["keeps_columns"] or can["adds_rows"]):
                names = np.array([f"{stage['name']}{j}" for j in range(fitted["outputs"])], object)
        return names


class Augmented(Classifier):
    """A stage that adds training samples. A transformer cannot, so it leads a classifier."""

    pipeline: str

    def _text(self) -> str:
        return f"{super()._text()} | {self.pipeline}"
