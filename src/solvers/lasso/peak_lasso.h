/* Minimises |XW - H|^2 / 2 + mu sum_j max_k |w_jk| over W, whose row w_j belongs to feature j. */
#pragma once

#include "linalg/linalg.h"

typedef struct peak_problem {
    matrix x;         /* columns of length 1, or of zeros */
    matrix targets;   /* H */
    double share;     /* mu over the smallest that makes W zero */
    double tolerance; /* the gap at which to stop */
} peak_problem;

typedef struct peak_solution {
    double *peaks; /* max_k |w_jk| */
    double *pulls; /* the L1 norm of each row of X'(H - XW), over mu: 1 where w_j is not 0 */
    double mu, objective;
    double gap; /* (objective - a lower bound on it) / objective */
    size_t iterations;
} peak_solution;

/* In scratch. The steps are bounded, so the caller must look at the gap. */
FSP_MUST_USE fsp_status peak_lasso_solve(fsp_run *run, const peak_problem *problem,
                                         peak_solution *solution);
