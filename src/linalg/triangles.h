/* Operations that read and write only the lower triangle of a square matrix. */
#pragma once

#include "linalg/linalg.h"

/* Overwrites B with inverse(L) B. */
void lower_solve(fsp_run *run, matrix lower, matrix b);
/* Overwrites the factor that cholesky_factor made of A with inverse(A). */
void lower_invert_factored(fsp_run *run, matrix factor);
/* result = A x, for a symmetric A. */
void lower_symmetric_times(fsp_run *run, matrix a, const double *x, double *result);
