"""Every stage, and any pipeline of them, as a scikit-learn estimator."""

from ._generated import *  # noqa: F403
from ._pipelines import PipelineClassifier as PipelineClassifier
from ._pipelines import PipelineTransformer as PipelineTransformer
