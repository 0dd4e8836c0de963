"""Face recognition and supervised dimensionality reduction.

Calls release the GIL and use every core unless `threads` is given. Ctrl-C ends them, and it is safe
to fork. Wrong pipelines and data raise ValueError, files OSError, and failed solvers
ArithmeticError. Warnings are `FacespaceWarning`. Shapes and sizes are (height, width).

The scikit-learn estimators, such as `facespace.LDDR`, are listed in `facespace.estimators`.
"""

from typing import TYPE_CHECKING

from ._annotate import annotate
from ._clusters import ClusteredFace, cluster
from ._comparison import Comparison, Embeddings, compare, compare_pairs, embed
from ._data import Dataset
from ._faces import Face, Recogniser
from ._loading import load
from ._model import Model
from ._native import FacespaceWarning, version
from ._networks import get_networks, networks
from ._notebook import Evaluation, Selection
from ._training import evaluate, fit, stages

__all__ = [
    "ClusteredFace",
    "Comparison",
    "Dataset",
    "Embeddings",
    "Evaluation",
    "Face",
    "FacespaceWarning",
    "Model",
    "Recogniser",
    "Selection",
    "annotate",
    "cluster",
    "compare",
    "compare_pairs",
    "embed",
    "evaluate",
    "fit",
    "get_networks",
    "load",
    "networks",
    "stages",
]
__version__ = version

if TYPE_CHECKING:
    from .estimators import *  # noqa: F403
else:

    def __getattr__(name: str) -> type:
        """The estimators, which alone need scikit-learn and its slow import."""
        if name[:1].isupper():
            from . import estimators

            if hasattr(estimators, name):
                return getattr(estimators, name)
        raise AttributeError(f"module 'facespace' has no attribute {name!r}")
