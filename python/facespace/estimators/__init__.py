"""Every stage, and any pipeline of them, as a scikit-learn estimator.

A stage's parameters are keywords. Of two that exclude each other, give one: `PCA(components=20)` or
`PCA(variance=0.9)`. `random_state` is 0 unless given, like the command's seed, and `n_jobs` is the
number of threads. `fit` has `sample_weight` where the stage uses weights. After it, `model_` is the
`Model`, and the stage's arrays and diagnostics are attributes that end in `_`.

`class_weight` is "balanced", or a dict of factors by class. With a dict, give `blend` and
`calibrate` `favour_rare=false`, or they make up for a rare class that it weighs down.

A selector's `transform` keeps the columns in the input's order, and so does `scores_`. `indices_`
lists the kept features best first, which is the order of `model_.transform` and of the command.
Given a frame with categories, a selector keeps or drops each whole and returns a frame. Other
transformers give one-hot columns.

Images come as an n × height × width array, or in rows with `shape=(height, width)`. They come out
in rows, so chain image stages in one text: `PipelineTransformer("illumination | sift")`. Likewise
`naive_bayes` knows that `discretize` gave it codes only within one text.

Stages that hold pipelines take their texts: `Vote(["lda | knn", "forest"])`, `Calibrate("svm")` and
`Wrapper("knn", k=5)`. A transformer cannot add training samples, so `Mirror` and `Shift` are
classifiers that take the rest of the pipeline: `Mirror("sift | lda | knn")`.
"""

from ._generated import *  # noqa: F403
from ._pipelines import PipelineClassifier as PipelineClassifier
from ._pipelines import PipelineTransformer as PipelineTransformer
