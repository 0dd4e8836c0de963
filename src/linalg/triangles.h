/* Operations that read and write only the lower triangle of a square matrix. */
#pragma once

#include "linalg/linalg.h"

/* Overwrites the lower triangle of a symmetric A with L, where A = L L'. False if A is not
 * positive definite. */
FSP_MUST_USE bool cholesky_factor(fsp_run *run, matrix a);
/* Overwrites B, which has a column per right-hand side, with inverse(A) B. */
void cholesky_solve(fsp_run *run, matrix factor, matrix b);
/* Overwrites B, which has a row per right-hand side, with B inverse(A). */
void cholesky_solve_rows(fsp_run *run, matrix factor, matrix b);

/* Overwrites B with inverse(L) B. */
void lower_solve(fsp_run *run, matrix lower, matrix b);
/* Likewise for each row of B. */
void lower_solve_rows(fsp_run *run, matrix lower, matrix b);
/* Overwrites each row b of B with L b. */
void lower_multiply_rows(fsp_run *run, matrix lower, matrix b);
/* Overwrites L, whose diagonal is positive, with its inverse. */
void lower_invert(fsp_run *run, matrix lower);
/* Overwrites the factor that cholesky_factor made of A with inverse(A). */
void lower_invert_factored(fsp_run *run, matrix factor);
/* result = A x, for a symmetric A. */
FSP_MUST_USE fsp_status lower_symmetric_times(fsp_run *run, matrix a, const double *x,
                                              double *result);
/* A -= V'W + W'V, of whose columns as many count as A has. */
void lower_subtract_pairs(fsp_run *run, matrix v, matrix w, matrix a);
