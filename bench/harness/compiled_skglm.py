"""Importing this compiles skglm's solvers, so that a fork server does it once for every row."""

import numpy as np
import skglm
from scipy import sparse

values = np.asfortranarray(np.random.default_rng(0).normal(size=(30, 20)))
targets = np.asfortranarray(values[:, :3] + values[:, 3:6])
for x in (values, sparse.csc_matrix(values)):
    skglm.MultiTaskLasso(0.01, tol=1e-8, fit_intercept=False).fit(x, targets)
    skglm.Lasso(0.01, tol=1e-8, fit_intercept=False).fit(x, targets[:, 0])
