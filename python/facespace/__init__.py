"""Face recognition and supervised dimensionality reduction.

The scikit-learn estimators are in `facespace.estimators`.
"""

from ._data import Dataset, load
from ._faces import Face, Recogniser
from ._model import Model
from ._native import FacespaceWarning, version
from ._training import evaluate, fit, stages

__all__ = [
    "Dataset",
    "Face",
    "FacespaceWarning",
    "Model",
    "Recogniser",
    "evaluate",
    "fit",
    "load",
    "stages",
]
__version__ = version
