/* Minimises |XW - H|^2 / 2 + mu sum_j |w_j| + ridge |W|^2 / 2 over W, whose row w_j belongs to
 * feature j. With one column of targets this is the lasso or the elastic net. */
#pragma once

#include "solvers/lasso/coordinate_descent.h"

typedef struct row_lasso {
    const regression *problem;
    double largest_mu; /* the smallest that makes W zero */

    /* The latest solution, from which the next one starts. */
    double *norms;     /* of the rows of W, as far as it has converged */
    double *strengths; /* the norm of each feature's pull: at the optimum, mu where w_j is not 0 */
    matrix weights;    /* W as coordinate descent left it, if the design is scanned */
    size_t selected;   /* rows that are not zero */
    size_t iterations;
    double objective;
    double gap; /* (objective - a lower bound on it) / objective */
} row_lasso;

/* In scratch. Borrows the problem. */
FSP_MUST_USE fsp_status row_lasso_new(fsp_run *run, const regression *problem, row_lasso *solver);
/* Forgets the latest solution. */
void row_lasso_reset(row_lasso *solver);

/* Writes W', outputs x features. Stops at a gap of `tolerance`, or above it when rounding allows
 * no more progress: the caller must look at the gap. */
FSP_MUST_USE fsp_status row_lasso_solve(fsp_run *run, row_lasso *solver, row_penalty penalty,
                                        double tolerance, matrix components);
