"""Runs facespace beside its peers. docs/performance.md gives the method."""

import os

# Every BLAS picks its own best kernel. This runs before NumPy loads, and contenders inherit it.
# The two go together: a cache size set for one kernel need not suit another.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)
