"""Written by tools/write_estimators.py from the stage tables. Do not edit."""

from collections.abc import Sequence
from typing import Literal

from .._arrays import Array
from ._attributes import (
    Discriminant,
    Importances,
    Invertible,
    Linear,
    Margins,
    PrincipalAxes,
    Regression,
    Scaler,
)
from ._base import Classifier, Ranking, Selector, Transformer, Weighted
from ._inputs import ClassWeight, Seed
from ._pipelines import Augmented

__all__ = [  # noqa: RUF022
    "Concat",
    "Impute",
    "Unit",
    "Standardize",
    "Discretize",
    "Log1p",
    "NormalizeTotal",
    "Tfidf",
    "Resize",
    "Illumination",
    "Mirror",
    "Shift",
    "SIFT",
    "Haar",
    "LBP",
    "Embed",
    "PCA",
    "LDA",
    "LPP",
    "Ridge",
    "LDDR",
    "SLDA",
    "VarianceThreshold",
    "FisherScore",
    "LDFS",
    "MI",
    "JMI",
    "MRMR",
    "CMIM",
    "JMIM",
    "DISR",
    "ICAP",
    "CIFE",
    "Wrapper",
    "NaiveBayes",
    "MultinomialBayes",
    "Logistic",
    "SVM",
    "Tree",
    "AdaBoost",
    "Forest",
    "Boost",
    "MLP",
    "KNN",
    "Gallery",
    "Vote",
    "Blend",
    "Calibrate",
]


class Concat(Transformer):
    """Join the features of pipelines in brackets: concat([sift], [lbp]).

    Parameters
    ----------
    members : list of str
        The pipelines, each as its text.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "concat"
    _parameters = ()
    _capabilities = ("fills_missing", "takes_labels")

    def __init__(
        self,
        members: Sequence[str],
        *,
        shape: tuple[int, int] | None = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.members = members
        self.shape = shape
        self.random_state = random_state
        self.n_jobs = n_jobs


class Impute(Transformer):
    """Fill in missing values from the training data.

    Parameters
    ----------
    strategy : {"median", "mean"}, default="median"
        What stands in for a missing value.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    fill_ : ndarray
        What stands in for each feature's missing values; also `statistics_`.
    """

    _stage = "impute"
    _parameters = ("strategy",)
    _capabilities = ("fills_missing", "keeps_columns")
    fill_: Array

    def __init__(
        self,
        *,
        strategy: Literal["median", "mean"] = "median",
        n_jobs: int | None = None,
    ) -> None:
        self.strategy = strategy
        self.n_jobs = n_jobs


class Unit(Transformer):
    """Scale each sample to length 1.

    Parameters
    ----------
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "unit"
    _parameters = ()
    _capabilities = ("keeps_columns",)

    def __init__(
        self,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.n_jobs = n_jobs


class Standardize(Scaler, Transformer, Weighted):
    """Give each feature mean 0 and standard deviation 1.

    Parameters
    ----------
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    mean_ : ndarray
        The point that is subtracted from each sample.
    """

    _stage = "standardize"
    _parameters = ()
    _capabilities = ("takes_weights", "keeps_columns")
    mean_: Array

    def __init__(
        self,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.n_jobs = n_jobs


class Discretize(Transformer):
    """Replace each value by the number of its bin.

    Parameters
    ----------
    bins : int, default=10
        Number of bins for each feature. At least 2 and at most 256.
    strategy : {"frequency", "width"}, default="frequency"
        What the bins have equal.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    edges_ : ndarray
        The boundaries between each feature's bins.
    """

    _stage = "discretize"
    _parameters = ("bins", "strategy")
    _capabilities = ("keeps_columns",)
    edges_: Array

    def __init__(
        self,
        *,
        bins: int = 10,
        strategy: Literal["frequency", "width"] = "frequency",
        n_jobs: int | None = None,
    ) -> None:
        self.bins = bins
        self.strategy = strategy
        self.n_jobs = n_jobs


class Log1p(Invertible, Transformer):
    """Replace each count x by log(1 + x).

    Parameters
    ----------
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "log1p"
    _parameters = ()
    _capabilities = ("needs_nonnegative", "keeps_columns")

    def __init__(
        self,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.n_jobs = n_jobs


class NormalizeTotal(Transformer):
    """Scale each sample to the same sum.

    Parameters
    ----------
    total : float, optional
        What each sample sums to; by default the median sum of the training samples. Above 0 and at
        most 1e+30.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    total_ : float
        What each sample is scaled to sum to.
    """

    _stage = "normalize_total"
    _parameters = ("total",)
    _capabilities = ("keeps_columns",)
    total_: float

    def __init__(
        self,
        *,
        total: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.total = total
        self.n_jobs = n_jobs


class Tfidf(Transformer):
    """Weigh each count by the rarity of its feature, and scale samples to length 1.

    Parameters
    ----------
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    idf_ : ndarray
        Each feature's inverse document frequency.
    """

    _stage = "tfidf"
    _parameters = ()
    _capabilities = ("keeps_columns",)
    idf_: Array

    def __init__(
        self,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.n_jobs = n_jobs


class Resize(Transformer):
    """Bring images to a given size.

    Parameters
    ----------
    width : int, default=48
        Width in pixels. At least 1 and at most 1e+07.
    height : int, default=48
        Height in pixels. At least 1 and at most 1e+07.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "resize"
    _parameters = ("width", "height")
    _capabilities = ("needs_images",)

    def __init__(
        self,
        *,
        width: int = 48,
        height: int = 48,
        shape: tuple[int, int] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.width = width
        self.height = height
        self.shape = shape
        self.n_jobs = n_jobs


class Illumination(Transformer):
    """Lessen the effect of lighting on images.

    Parameters
    ----------
    method : {"log", "tan_triggs"}, default="log"
        The logarithm, or Tan and Triggs's chain of filters.
    offset : float, default=0.01
        Added before the logarithm, as a share of the image's mean. At least 1e-06 and at most 100.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "illumination"
    _parameters = ("method", "offset")
    _capabilities = ("needs_images", "keeps_columns")

    def __init__(
        self,
        *,
        method: Literal["log", "tan_triggs"] = "log",
        offset: float = 0.01,
        shape: tuple[int, int] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.offset = offset
        self.shape = shape
        self.n_jobs = n_jobs


class Mirror(Augmented):
    """Add a mirrored copy of each training image.

    Parameters
    ----------
    pipeline : str
        The stages that follow, to a classifier: ``"sift | lda | knn"``.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    """

    _stage = "mirror"
    _parameters = ()
    _capabilities = ("needs_images", "adds_rows", "needs_labels")

    def __init__(
        self,
        pipeline: str,
        *,
        shape: tuple[int, int] | None = None,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.pipeline = pipeline
        self.shape = shape
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class Shift(Augmented):
    """Add four slightly moved copies of each training image.

    Parameters
    ----------
    pipeline : str
        The stages that follow, to a classifier: ``"sift | lda | knn"``.
    pixels : int, default=2
        How far the copies are moved. At least 1 and at most 1000.
    max_rows : int, default=4000
        Add no copies if the training set would grow past this. At least 1.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    """

    _stage = "shift"
    _parameters = ("pixels", "max_rows")
    _capabilities = ("needs_images", "adds_rows", "needs_labels")

    def __init__(
        self,
        pipeline: str,
        *,
        pixels: int = 2,
        max_rows: int = 4000,
        shape: tuple[int, int] | None = None,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.pipeline = pipeline
        self.pixels = pixels
        self.max_rows = max_rows
        self.shape = shape
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class SIFT(Transformer):
    """Describe images by the directions of their gradients, on a dense grid.

    Parameters
    ----------
    orientations : int, default=8
        Directions of the gradient, around the full circle. At least 2 and at most 32.
    sigma : float, default=1.75
        Standard deviation of a cell's Gaussian window, in pixels. At least 0.25 and at most 1000.
    step : int, default=4
        Pixels from one cell to the next. At least 1 and at most 1000.
    softness : float, default=2
        0 gives all cells the same weight; more favours those of high contrast. At least 0 and at
        most 1000.
    threshold : float, default=0.75
        Cosine of the widest angle at which a gradient counts for a direction. At least 0 and at
        most 0.99.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "sift"
    _parameters = ("orientations", "sigma", "step", "softness", "threshold")
    _capabilities = ("needs_images",)

    def __init__(
        self,
        *,
        orientations: int = 8,
        sigma: float = 1.75,
        step: int = 4,
        softness: float = 2,
        threshold: float = 0.75,
        shape: tuple[int, int] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.orientations = orientations
        self.sigma = sigma
        self.step = step
        self.softness = softness
        self.threshold = threshold
        self.shape = shape
        self.n_jobs = n_jobs


class Haar(Transformer):
    """Describe an image by contrasts between neighbouring rectangles.

    Parameters
    ----------
    grid : int, default=16
        Cells across and down; a cell is the smallest rectangle. At least 2 and at most 64.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "haar"
    _parameters = ("grid",)
    _capabilities = ("needs_images",)

    def __init__(
        self,
        *,
        grid: int = 16,
        shape: tuple[int, int] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.grid = grid
        self.shape = shape
        self.n_jobs = n_jobs


class LBP(Transformer):
    """Describe an image by histograms of local binary patterns.

    Parameters
    ----------
    grid : int, default=7
        Cells across and down, each with a histogram. At least 1 and at most 64.
    radius : int, default=2
        Distance from a pixel to its neighbours. At least 1 and at most 16.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "lbp"
    _parameters = ("grid", "radius")
    _capabilities = ("needs_images",)

    def __init__(
        self,
        *,
        grid: int = 7,
        radius: int = 2,
        shape: tuple[int, int] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.grid = grid
        self.radius = radius
        self.shape = shape
        self.n_jobs = n_jobs


class Embed(Transformer):
    """Turn each face into a pretrained network's vector.

    Parameters
    ----------
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    """

    _stage = "embed"
    _parameters = ()
    _capabilities = ("needs_images",)

    def __init__(
        self,
        *,
        shape: tuple[int, int] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.shape = shape
        self.n_jobs = n_jobs


class PCA(PrincipalAxes, Transformer, Weighted):
    """Project on the directions of largest variance (Eigenfaces).

    Parameters
    ----------
    components : int, optional
        Number of components to keep. At least 1. Not with `variance`.
    variance : float, optional
        Share of the variance to reach, counting skipped components. Above 0 and at most 1. Not with
        `components`; 0.95 if none is given.
    skip : int, default=0
        Leading components to drop; in faces the first few are mostly lighting. At least 0.
    whiten : bool, default=False
        Scale each component to variance 1.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    variances_ : ndarray
        The variance along each component.
    explained_ : float
        The share of the variance that the components hold.
    """

    _stage = "pca"
    _parameters = ("components", "variance", "skip", "whiten")
    _capabilities = ("takes_weights",)
    mean_: Array
    components_: Array
    variances_: Array
    explained_: float

    def __init__(
        self,
        *,
        components: int | None = None,
        variance: float | None = None,
        skip: int = 0,
        whiten: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.components = components
        self.variance = variance
        self.skip = skip
        self.whiten = whiten
        self.n_jobs = n_jobs


class LDA(Discriminant, Transformer, Weighted):
    """Project on the directions that best separate the classes (Fisherfaces).

    Parameters
    ----------
    shrinkage : float, default=0.3
        Share of the within-class scatter's mean eigenvalue to add to it. At least 0.
    components : int, optional
        Number of directions to keep; without it, one fewer than the classes. At least 1.
    method : {"shrunk", "fisherfaces"}, default="shrunk"
        fisherfaces is the textbook form: PCA, no shrinkage, directions of length 1.
    scale : {"auto", "columns", "none"}, default="auto"
        Standardize the columns first; auto does so for a table's own columns.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    offsets_ : ndarray
        What is added to each class's score before the softmax.
    """

    _stage = "lda"
    _parameters = ("shrinkage", "components", "method", "scale")
    _capabilities = ("needs_labels", "takes_weights")
    mean_: Array
    components_: Array
    offsets_: Array

    def __init__(
        self,
        *,
        shrinkage: float = 0.3,
        components: int | None = None,
        method: Literal["shrunk", "fisherfaces"] = "shrunk",
        scale: Literal["auto", "columns", "none"] = "auto",
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
    ) -> None:
        self.shrinkage = shrinkage
        self.components = components
        self.method = method
        self.scale = scale
        self.class_weight = class_weight
        self.n_jobs = n_jobs


class LPP(Transformer):
    """Project on the directions that keep neighbours close (Laplacianfaces).

    Parameters
    ----------
    components : int, optional
        Number of directions; without it, classes - 1 for a class graph and otherwise 2. At least 1.
    graph : {"class", "neighbours"}, default="class"
        Join rows of one class, or near rows of any; data without labels gets the second.
    neighbours : int, optional
        Nearest rows to join each to; without it, 50 in a class graph and otherwise 5. At least 1
        and at most 1000.
    variance : float, default=0.98
        Share of the variance that the first step, PCA, keeps. Above 0 and at most 1.
    scale : {"auto", "columns", "none"}, default="auto"
        Standardize the columns first; auto does so for a table's own columns.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    """

    _stage = "lpp"
    _parameters = ("components", "graph", "neighbours", "variance", "scale")
    _capabilities = ("takes_labels",)
    mean_: Array
    components_: Array

    def __init__(
        self,
        *,
        components: int | None = None,
        graph: Literal["class", "neighbours"] = "class",
        neighbours: int | None = None,
        variance: float = 0.98,
        scale: Literal["auto", "columns", "none"] = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.components = components
        self.graph = graph
        self.neighbours = neighbours
        self.variance = variance
        self.scale = scale
        self.n_jobs = n_jobs


class Ridge(Regression, Transformer, Weighted):
    """Ridge regression on the classes, with one output for each.

    Parameters
    ----------
    penalty : float, default=0.3
        As a share of the samples' mean squared distance from their mean. Above 0 and at most 1e+09.
    scale : {"auto", "columns", "none"}, default="auto"
        Standardize the columns first; auto does so for a table's own columns.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    """

    _stage = "ridge"
    _parameters = ("penalty", "scale")
    _capabilities = ("needs_labels", "takes_weights")
    mean_: Array
    components_: Array

    def __init__(
        self,
        *,
        penalty: float = 0.3,
        scale: Literal["auto", "columns", "none"] = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.penalty = penalty
        self.scale = scale
        self.n_jobs = n_jobs


class LDDR(Regression, Ranking, Transformer):
    """Select features and learn a discriminant subspace of them together.

    Parameters
    ----------
    mu : float, optional
        Penalty on each feature's weights, in the data's units as in the paper. Above 0. Not with
        `share`.
    share : float, optional
        mu as a share of the smallest that discards every feature. Above 0 and at most 1. Not with
        `mu`; 0.05 if none is given.
    features : int, optional
        Keep exactly this many features; mu or share then only steadies their refit. At least 1.
    ridge : float, default=0
        Penalty on the squared weights, in the data's units. At least 0.
    tol : float, default=1e-4
        Relative duality gap at which to stop. Above 0 and at most 0.5.
    scale : {"auto", "columns", "none"}, default="auto"
        Standardize the columns first; auto does so for a table's own columns.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    mu_ : float
        The penalty that was used, in the data's units.
    objective_ : float
        The value of the objective at the solution.
    gap_ : float
        The relative duality gap that was reached.
    iterations_ : float
        The iterations that the solver took; also `n_iter_`.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "lddr"
    _parameters = ("mu", "share", "features", "ridge", "tol", "scale")
    _capabilities = ("needs_labels",)
    mean_: Array
    components_: Array
    indices_: Array
    scores_: Array
    mu_: float
    objective_: float
    gap_: float
    iterations_: float

    def __init__(
        self,
        *,
        mu: float | None = None,
        share: float | None = None,
        features: int | None = None,
        ridge: float = 0,
        tol: float = 1e-4,
        scale: Literal["auto", "columns", "none"] = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.mu = mu
        self.share = share
        self.features = features
        self.ridge = ridge
        self.tol = tol
        self.scale = scale
        self.n_jobs = n_jobs


class SLDA(Regression, Ranking, Transformer):
    """Learn discriminant directions that each use a few features of their own.

    Parameters
    ----------
    mu : float, optional
        Penalty on each weight, in the data's units. Above 0. Not with `share`.
    share : float, optional
        mu as a share of the smallest that makes every weight zero. Above 0 and at most 1. Not with
        `mu`; 0.05 if none is given.
    tol : float, default=1e-4
        Relative duality gap at which to stop. Above 0 and at most 0.5.
    scale : {"auto", "columns", "none"}, default="auto"
        Standardize the columns first; auto does so for a table's own columns.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    mu_ : float
        The penalty that was used, in the data's units.
    objective_ : float
        The value of the objective at the solution.
    gap_ : float
        The relative duality gap that was reached.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "slda"
    _parameters = ("mu", "share", "tol", "scale")
    _capabilities = ("needs_labels",)
    mean_: Array
    components_: Array
    indices_: Array
    scores_: Array
    mu_: float
    objective_: float
    gap_: float

    def __init__(
        self,
        *,
        mu: float | None = None,
        share: float | None = None,
        tol: float = 1e-4,
        scale: Literal["auto", "columns", "none"] = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.mu = mu
        self.share = share
        self.tol = tol
        self.scale = scale
        self.n_jobs = n_jobs


class VarianceThreshold(Selector):
    """Drop the features that hardly vary or that occur in few samples.

    Parameters
    ----------
    threshold : float, default=0
        The variance that a feature must exceed. At least 0.
    min_samples : int, default=1
        The fewest training samples in which a feature must not be 0. At least 1.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "variance_threshold"
    _parameters = ("threshold", "min_samples")
    _capabilities = ()
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        threshold: float = 0,
        min_samples: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.threshold = threshold
        self.min_samples = min_samples
        self.n_jobs = n_jobs


class FisherScore(Selector, Weighted):
    """Keep the features whose class means lie furthest apart.

    Parameters
    ----------
    k : int, optional
        Number of features to keep. At least 1. Not with `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`; 0.5 if none is given.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "fisher_score"
    _parameters = ("k", "fraction")
    _capabilities = ("needs_labels", "takes_weights")
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.n_jobs = n_jobs


class LDFS(Selector):
    """Keep the features that a sparse discriminant projection weighs most.

    Parameters
    ----------
    k : int, optional
        Number of features to keep. At least 1. Not with `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`; 0.5 if none is given.
    share : float, default=0.1
        The penalty, as a share of the smallest that leaves no feature a weight. Above 0 and at most
        1.
    tol : float, default=0.01
        Relative duality gap at which to stop. Above 0 and at most 0.5.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    mu_ : float
        The penalty that was used, in the data's units.
    objective_ : float
        The value of the objective at the solution.
    gap_ : float
        The relative duality gap that was reached.
    iterations_ : float
        The iterations that the solver took; also `n_iter_`.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "ldfs"
    _parameters = ("k", "fraction", "share", "tol")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array
    mu_: float
    objective_: float
    gap_: float
    iterations_: float

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        share: float = 0.1,
        tol: float = 0.01,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.share = share
        self.tol = tol
        self.n_jobs = n_jobs


class MI(Selector):
    """Keep the features with the most information about the class.

    Parameters
    ----------
    k : int, optional
        Number of features to keep. At least 1. Not with `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`; 0.5 if none is given.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "mi"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class JMI(Selector):
    """Pick features by their joint information with each earlier pick.

    Parameters
    ----------
    k : int, optional
        Number of features to keep; by default half of them, up to 1000. At least 1. Not with
        `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "jmi"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class MRMR(Selector):
    """Pick features by information less mean redundancy with earlier picks.

    Parameters
    ----------
    k : int, optional
        Number of features to keep; by default half of them, up to 1000. At least 1. Not with
        `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "mrmr"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class CMIM(Selector):
    """Pick features by the least information that they add to an earlier pick.

    Parameters
    ----------
    k : int, optional
        Number of features to keep; by default half of them, up to 1000. At least 1. Not with
        `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "cmim"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class JMIM(Selector):
    """Pick features by their least joint information with an earlier pick.

    Parameters
    ----------
    k : int, optional
        Number of features to keep; by default half of them, up to 1000. At least 1. Not with
        `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "jmim"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class DISR(Selector):
    """Pick features by joint information relative to joint entropy.

    Parameters
    ----------
    k : int, optional
        Number of features to keep; by default half of them, up to 1000. At least 1. Not with
        `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "disr"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class ICAP(Selector):
    """Pick features by information less the redundancy that outweighs synergy.

    Parameters
    ----------
    k : int, optional
        Number of features to keep; by default half of them, up to 1000. At least 1. Not with
        `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "icap"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class CIFE(Selector):
    """Pick features by information less redundancy, plus synergy.

    Parameters
    ----------
    k : int, optional
        Number of features to keep; by default half of them, up to 1000. At least 1. Not with
        `fraction`.
    fraction : float, optional
        Share of the features to keep. Above 0 and at most 1. Not with `k`.
    bins : int, optional
        Equal-frequency bins for input that is not yet discretized; by default the cube root of the
        number of rows, from 2 to 16. At least 2 and at most 256.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "cife"
    _parameters = ("k", "fraction", "bins")
    _capabilities = ("needs_labels",)
    indices_: Array
    scores_: Array

    def __init__(
        self,
        *,
        k: int | None = None,
        fraction: float | None = None,
        bins: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.fraction = fraction
        self.bins = bins
        self.n_jobs = n_jobs


class Wrapper(Selector, Weighted):
    """Keep the features on which a pipeline cross-validates best: wrapper([knn]).

    Parameters
    ----------
    member : str
        The pipeline that scores a subset, such as ``"knn"``.
    search : {"forward", "backward", "exhaustive", "annealing", "genetic"}, default="forward"
        How subsets are chosen for scoring.
    k : int, optional
        Most features to keep; by default any number. At least 1.
    folds : int, default=5
        Folds of the cross-validation that scores a subset. At least 2 and at most 100000.
    budget : int, default=5000
        Most subsets to score; each costs one fit of the pipeline per fold. At least 1 and at most
        1e+07.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    indices_ : ndarray
        The features that were kept, best first if the stage ranks them.
    scores_ : ndarray
        Each feature's score, in the input's order; NaN if it was not scored.
    inner_accuracy_ : float
        The cross-validated accuracy of the chosen subset, which is optimistic.
    ranking_ : ndarray
        Each feature's rank from 1; those not kept share the last.
    """

    _stage = "wrapper"
    _parameters = ("search", "k", "folds", "budget")
    _capabilities = ("needs_labels", "takes_weights")
    indices_: Array
    scores_: Array
    inner_accuracy_: float

    def __init__(
        self,
        member: str,
        *,
        search: Literal["forward", "backward", "exhaustive", "annealing", "genetic"] = "forward",
        k: int | None = None,
        folds: int = 5,
        budget: int = 5000,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.member = member
        self.search = search
        self.k = k
        self.folds = folds
        self.budget = budget
        self.random_state = random_state
        self.n_jobs = n_jobs


class NaiveBayes(Classifier, Weighted):
    """Naive Bayes: Gaussian on real values, smoothed counts on codes and categories.

    Parameters
    ----------
    alpha : float, default=1
        For codes and categories: what is added to every count. At least 1e-10 and at most 1e+10.
    variance_floor : float, default=1e-9
        For real values: share of a feature's variance added to each class's. At least 1e-15 and at
        most 1000.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    offsets_ : ndarray
        What is added to each class's score before the softmax.
    """

    _stage = "naive_bayes"
    _parameters = ("alpha", "variance_floor")
    _capabilities = ("needs_labels", "takes_weights")
    offsets_: Array

    def __init__(
        self,
        *,
        alpha: float = 1,
        variance_floor: float = 1e-9,
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
    ) -> None:
        self.alpha = alpha
        self.variance_floor = variance_floor
        self.class_weight = class_weight
        self.n_jobs = n_jobs


class MultinomialBayes(Classifier, Weighted):
    """Multinomial naive Bayes, for counts of words and the like.

    Parameters
    ----------
    alpha : float, default=1
        What is added to each feature's count in each class. At least 1e-10 and at most 1e+10.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    offsets_ : ndarray
        What is added to each class's score before the softmax.
    """

    _stage = "multinomial_bayes"
    _parameters = ("alpha",)
    _capabilities = ("needs_labels", "needs_nonnegative", "takes_weights")
    mean_: Array
    components_: Array
    offsets_: Array

    def __init__(
        self,
        *,
        alpha: float = 1,
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
    ) -> None:
        self.alpha = alpha
        self.class_weight = class_weight
        self.n_jobs = n_jobs


class Logistic(Margins, Linear, Classifier, Weighted):
    """Multinomial logistic regression with a ridge, lasso or elastic-net penalty.

    Parameters
    ----------
    c : float, default=1
        Weight of the loss against the penalty; smaller values regularise more. At least 1e-12 and
        at most 1e+12.
    l1_ratio : float, default=0
        Share of the penalty that is L1, which drops features: 0 is ridge, 1 the lasso. At least 0
        and at most 1.
    tol : float, default=1e-4
        Stop when the objective is estimated to be within this share of its minimum. At least 1e-14
        and at most 0.1.
    max_iter : int, default=1000
        Most iterations. At least 1 and at most 1e+06.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    mean_ : ndarray
        The point that is subtracted from each sample.
    components_ : ndarray
        The weights: a row for each output, a column for each feature.
    offsets_ : ndarray
        What is added to each class's score before the softmax.
    objective_ : float
        The value of the objective at the solution.
    iterations_ : float
        The iterations that the solver took; also `n_iter_`.
    """

    _stage = "logistic"
    _parameters = ("c", "l1_ratio", "tol", "max_iter")
    _capabilities = ("needs_labels", "takes_weights")
    mean_: Array
    components_: Array
    offsets_: Array
    objective_: float
    iterations_: float

    def __init__(
        self,
        *,
        c: float = 1,
        l1_ratio: float = 0,
        tol: float = 1e-4,
        max_iter: int = 1000,
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
    ) -> None:
        self.c = c
        self.l1_ratio = l1_ratio
        self.tol = tol
        self.max_iter = max_iter
        self.class_weight = class_weight
        self.n_jobs = n_jobs


class SVM(Margins, Linear, Classifier, Weighted):
    """Support vector machines, linear or Gaussian, for each pair of classes.

    Parameters
    ----------
    kernel : {"rbf", "linear"}, default="rbf"
        Curved boundaries from a Gaussian kernel, or flat ones.
    c : float, default=1
        The cost of a row inside the margin; larger fits the training data more closely. Above 0 and
        at most 1e+12.
    gamma : float, optional
        For rbf: larger is more local; 1 / (features x variance) if not given. Above 0 and at most
        1e+12.
    tol : float, default=1e-3
        The largest violation of optimality that is accepted. At least 1e-10 and at most 1.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    mean_ : ndarray
        The point that is subtracted from each sample.
    objective_ : float
        The value of the objective at the solution.
    iterations_ : float
        The iterations that the solver took; also `n_iter_`.
    """

    _stage = "svm"
    _parameters = ("kernel", "c", "gamma", "tol")
    _capabilities = ("needs_labels", "takes_weights")
    mean_: Array
    objective_: float
    iterations_: float

    def __init__(
        self,
        *,
        kernel: Literal["rbf", "linear"] = "rbf",
        c: float = 1,
        gamma: float | None = None,
        tol: float = 1e-3,
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.c = c
        self.gamma = gamma
        self.tol = tol
        self.class_weight = class_weight
        self.n_jobs = n_jobs


class Tree(Importances, Classifier, Weighted):
    """Classify by a decision tree (CART with Gini splits).

    Parameters
    ----------
    min_split : int, default=2
        Fewest samples in a node that is split. At least 2.
    min_leaf : int, default=1
        Fewest samples in a leaf. At least 1.
    max_depth : int, optional
        Most splits on the way to a leaf; no limit if not given. At least 1.
    prune : float, default=0
        Cost of a leaf in cost-complexity pruning, in Gini impurity. At least 0.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    importances_ : ndarray
        How much each feature lowers the impurity; also `feature_importances_`.
    """

    _stage = "tree"
    _parameters = ("min_split", "min_leaf", "max_depth", "prune")
    _capabilities = ("needs_labels", "takes_weights")
    importances_: Array

    def __init__(
        self,
        *,
        min_split: int = 2,
        min_leaf: int = 1,
        max_depth: int | None = None,
        prune: float = 0,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.min_split = min_split
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.prune = prune
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class AdaBoost(Margins, Importances, Classifier, Weighted):
    """Classify by a weighted vote of boosted decision trees (SAMME).

    Parameters
    ----------
    rounds : int, default=50
        Most trees to grow. At least 1 and at most 100000.
    min_split : int, optional
        Fewest samples in a node that is split; if not given, 10, or a quarter of the samples if
        that is less. At least 2.
    min_leaf : int, default=1
        Fewest samples in a leaf. At least 1.
    max_depth : int, optional
        Most splits on the way to a leaf; no limit if not given. At least 1.
    prune : float, default=0
        Cost of a leaf in cost-complexity pruning, in Gini impurity. At least 0.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    importances_ : ndarray
        How much each feature lowers the impurity; also `feature_importances_`.
    votes_ : ndarray
        The weight of each tree.
    """

    _stage = "adaboost"
    _parameters = ("rounds", "min_split", "min_leaf", "max_depth", "prune")
    _capabilities = ("needs_labels", "takes_weights")
    importances_: Array
    votes_: Array

    def __init__(
        self,
        *,
        rounds: int = 50,
        min_split: int | None = None,
        min_leaf: int = 1,
        max_depth: int | None = None,
        prune: float = 0,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.rounds = rounds
        self.min_split = min_split
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.prune = prune
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class Forest(Importances, Classifier, Weighted):
    """Classify by a random forest of decision trees.

    Parameters
    ----------
    trees : int, default=100
        Number of trees. At least 1 and at most 100000.
    features : int, optional
        Most features tried for a split; the square root of their number if not given. At least 1.
    min_split : int, default=2
        Fewest samples in a node that is split. At least 2.
    min_leaf : int, default=1
        Fewest samples in a leaf. At least 1.
    max_depth : int, optional
        Most splits on the way to a leaf; no limit if not given. At least 1.
    prune : float, default=0
        Cost of a leaf in cost-complexity pruning, in Gini impurity. At least 0.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    importances_ : ndarray
        How much each feature lowers the impurity; also `feature_importances_`.
    oob_accuracy_ : float
        The accuracy on samples that a tree was not grown on; also `oob_score_`.
    """

    _stage = "forest"
    _parameters = ("trees", "features", "min_split", "min_leaf", "max_depth", "prune")
    _capabilities = ("needs_labels", "takes_weights")
    importances_: Array
    oob_accuracy_: float

    def __init__(
        self,
        *,
        trees: int = 100,
        features: int | None = None,
        min_split: int = 2,
        min_leaf: int = 1,
        max_depth: int | None = None,
        prune: float = 0,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.trees = trees
        self.features = features
        self.min_split = min_split
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.prune = prune
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class Boost(Margins, Importances, Classifier, Weighted):
    """Classify by gradient-boosted decision trees.

    Parameters
    ----------
    rounds : int, optional
        Trees for each class; if not given, 100, or chosen on held-out rows of large data. At least
        1 and at most 100000.
    rate : float, optional
        Share of each tree's step that is taken; if not given, 0.07, or 0.1 on large data. Above 0
        and at most 1.
    leaves : int, default=31
        Most leaves of a tree. At least 2 and at most 4096.
    min_leaf : int, optional
        Fewest samples in a leaf, judged by their curvature; up to 20 if not given. At least 1.
    max_depth : int, optional
        Most splits on the way to a leaf; no limit if not given. At least 1.
    l2 : float, default=1
        Penalty on the squares of the leaves' values. At least 0.
    features : float, optional
        Share of the features tried for a split; by the size of the data if not given. Above 0 and
        at most 1.
    samples : float, optional
        Share of the samples drawn for a round; by the size of the data if not given. Above 0 and at
        most 1.
    bins : int, optional
        Most bins of a feature; by the size of the data if not given. At least 2 and at most 256.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    offsets_ : ndarray
        What is added to each class's score before the softmax.
    importances_ : ndarray
        How much each feature lowers the impurity; also `feature_importances_`.
    """

    _stage = "boost"
    _parameters = (
        "rounds",
        "rate",
        "leaves",
        "min_leaf",
        "max_depth",
        "l2",
        "features",
        "samples",
        "bins",
    )
    _capabilities = ("needs_labels", "takes_weights")
    offsets_: Array
    importances_: Array

    def __init__(
        self,
        *,
        rounds: int | None = None,
        rate: float | None = None,
        leaves: int = 31,
        min_leaf: int | None = None,
        max_depth: int | None = None,
        l2: float = 1,
        features: float | None = None,
        samples: float | None = None,
        bins: int | None = None,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.rounds = rounds
        self.rate = rate
        self.leaves = leaves
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.l2 = l2
        self.features = features
        self.samples = samples
        self.bins = bins
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class MLP(Classifier, Weighted):
    """A small neural network, trained by Adam with early stopping.

    Parameters
    ----------
    hidden : int, default=100
        Units in each hidden layer. At least 1 and at most 10000.
    layers : int, default=1
        Hidden layers. At least 1 and at most 8.
    alpha : float, default=1e-4
        Strength of the L2 penalty. At least 0 and at most 1e+06.
    learning_rate : float, default=0.001
        Adam's step size. Above 0 and at most 1.
    batch : int, optional
        Most samples in a step; without it, an eighth of them, from 16 to 200. At least 1.
    epochs : int, default=500
        Most passes over the samples. At least 1 and at most 1e+06.
    validation : float, default=0.1
        Share held out to stop early, if that gives 30 samples; 0 for none. At least 0 and at most
        0.5.
    patience : int, default=10
        Stop after this many epochs without a lower loss. At least 1.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    mean_ : ndarray
        The point that is subtracted from each sample.
    """

    _stage = "mlp"
    _parameters = (
        "hidden",
        "layers",
        "alpha",
        "learning_rate",
        "batch",
        "epochs",
        "validation",
        "patience",
    )
    _capabilities = ("needs_labels", "takes_weights")
    mean_: Array

    def __init__(
        self,
        *,
        hidden: int = 100,
        layers: int = 1,
        alpha: float = 1e-4,
        learning_rate: float = 0.001,
        batch: int | None = None,
        epochs: int = 500,
        validation: float = 0.1,
        patience: int = 10,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.layers = layers
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.batch = batch
        self.epochs = epochs
        self.validation = validation
        self.patience = patience
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class KNN(Classifier, Weighted):
    """Classify by a vote of the nearest training samples.

    Parameters
    ----------
    k : int, default=1
        Number of neighbours that vote. At least 1.
    vote : {"majority", "distance"}, default="majority"
        Equal votes, or votes weighted by inverse distance.
    metric : {"euclidean", "cosine"}, default="euclidean"
        Straight-line distance, or 1 minus the cosine of the angle.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    """

    _stage = "knn"
    _parameters = ("k", "vote", "metric")
    _capabilities = ("needs_labels", "takes_weights")

    def __init__(
        self,
        *,
        k: int = 1,
        vote: Literal["majority", "distance"] = "majority",
        metric: Literal["euclidean", "cosine"] = "euclidean",
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.vote = vote
        self.metric = metric
        self.class_weight = class_weight
        self.n_jobs = n_jobs


class Gallery(Classifier):
    """Name the person whose mean face or vector is nearest; the default for images.

    Parameters
    ----------
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    """

    _stage = "gallery"
    _parameters = ()
    _capabilities = ("needs_labels",)

    def __init__(
        self,
        *,
        shape: tuple[int, int] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.shape = shape
        self.n_jobs = n_jobs


class Vote(Classifier):
    """Classify by a vote of pipelines in brackets: vote([lda | knn], [tree]).

    Parameters
    ----------
    members : list of str
        The pipelines, each as its text.
    rule : {"majority", "confidence"}, default="majority"
        A vote each, with ties settled by summed confidence, or summed confidence alone.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    """

    _stage = "vote"
    _parameters = ("rule",)
    _capabilities = ("needs_labels", "fills_missing")

    def __init__(
        self,
        members: Sequence[str],
        *,
        rule: Literal["majority", "confidence"] = "majority",
        shape: tuple[int, int] | None = None,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.members = members
        self.rule = rule
        self.shape = shape
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class Blend(Importances, Classifier, Weighted):
    """Calibrate pipelines and weigh them by cross-validation: blend([logistic], [forest]).

    Parameters
    ----------
    members : list of str
        The pipelines, each as its text.
    folds : int, default=5
        Folds of the cross-validation inside the training data. At least 2 and at most 1000.
    favour_rare : bool, default=True
        Name a rare class as readily as if it were common; probabilities stay as they are.
    shape : (int, int), optional
        Height and width of the images, if `X` has each in a row and is not n × height × width.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    """

    _stage = "blend"
    _parameters = ("folds", "favour_rare")
    _capabilities = ("needs_labels", "fills_missing", "takes_weights")

    def __init__(
        self,
        members: Sequence[str],
        *,
        folds: int = 5,
        favour_rare: bool = True,
        shape: tuple[int, int] | None = None,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.members = members
        self.folds = folds
        self.favour_rare = favour_rare
        self.shape = shape
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class Calibrate(Importances, Classifier, Weighted):
    """Turn a pipeline's scores into calibrated probabilities: calibrate([svm]).

    Parameters
    ----------
    member : str
        The pipeline that scores a subset, such as ``"knn"``.
    folds : int, default=5
        Folds of the cross-validation inside the training data. At least 2 and at most 1000.
    favour_rare : bool, default=True
        Name a rare class as readily as if it were common; probabilities stay as they are.
    class_weight : "balanced" or dict, optional
        Gives every class the same sum of weights, or each its own factor.
    random_state : int, RandomState or None, default=0
        Seed of every random choice; None draws one from NumPy.
    n_jobs : int, optional
        Number of threads; by default one for each core.

    Attributes
    ----------
    model_ : Model
        The fitted stage, which can save a file that the command reads.
    classes_ : ndarray
        The classes, sorted.
    """

    _stage = "calibrate"
    _parameters = ("folds", "favour_rare")
    _capabilities = ("needs_labels", "fills_missing", "takes_weights")

    def __init__(
        self,
        member: str,
        *,
        folds: int = 5,
        favour_rare: bool = True,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.member = member
        self.folds = folds
        self.favour_rare = favour_rare
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs
