/* Minimises |Xw - h|^2 / 2 + mu |w|_1 for one column h of a regression's targets. Many such
 * solvers can run side by side on one lasso_problem. */
#pragma once

#include "solvers/lasso/scaled_ridge.h"

typedef struct lasso_problem {
    const regression *regression;
    bool by_gram;
    matrix features; /* X'X if by_gram, else X' */
} lasso_problem;

/* In scratch. Borrows the regression, whose design must have cached nothing yet. */
FSP_MUST_USE fsp_status lasso_problem_new(fsp_run *run, const regression *fit,
                                          lasso_problem *problem);

typedef struct lasso_member {
    size_t feature;
    double sign;
} lasso_member;

typedef struct lasso {
    const lasso_problem *problem;
    const double *correlations; /* X'h */
    double target_square;

    /* The latest solution, from which the next one starts. */
    double mu, *weights;
    double objective, bound; /* the optimum lies between them */

    double *pulls; /* X'(h - Xw) */
    lasso_member *active;
    size_t count;
    matrix factor;     /* upper triangular R, where R'R is the active features' X'X */
    double *half_step; /* R times Newton's step */
    double *work;
} lasso;

/* In scratch. */
FSP_MUST_USE fsp_status lasso_new(fsp_run *run, const lasso_problem *problem, size_t target,
                                  lasso *solver);
/* Stops at a relative gap of `tolerance`, or above it when rounding allows no more progress. */
FSP_MUST_USE fsp_status lasso_solve(fsp_run *run, lasso *solver, double mu, double tolerance);
