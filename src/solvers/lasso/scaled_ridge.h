/* Ridge regression with a variance per feature: the W that minimises
 *
 *     |XW - H|^2 + ridge |W|^2 + sum_j |w_j|^2 / t_j,
 *
 * where w_j = 0 if t_j = 0. The linear system has a row per feature in use or a row per sample. */
#pragma once

#include "solvers/lasso/design.h"

typedef struct regression {
    design *x;
    matrix targets;      /* H, samples x outputs */
    matrix correlations; /* H'X */
    double target_square;
} regression;

/* In scratch. Borrows both; several regressions may share a design. */
FSP_MUST_USE fsp_status regression_new(fsp_run *run, design *x, matrix targets,
                                       regression *problem);
/* The same targets on a copy of some columns, in scratch. */
FSP_MUST_USE fsp_status regression_part(fsp_run *run, const regression *whole, column_set columns,
                                        regression *part);

typedef struct scaled_ridge {
    column_set support;
    const double *variances; /* t, in the support's order */
    double ridge;
    /* Factor I + X V X', where 1 / v = 1 / t + ridge, in place of X'X + diag(1 / v). */
    bool by_samples;

    bool solved; /* false if rounding made the system singular; then the rest is undefined */
    matrix factor;
    matrix weights;   /* support x outputs */
    matrix residuals; /* H - XW; no values unless the solution gave it accurately */
} scaled_ridge;

/* Whether the system by samples is the cheaper one, for work on this many features. */
static inline bool samples_are_cheaper(const regression *problem, size_t features)
{
    return features > 2 * problem->targets.rows;
}

/* Fills in the second half of `fit`, in scratch. */
FSP_MUST_USE fsp_status scaled_ridge_solve(fsp_run *run, const regression *problem,
                                           scaled_ridge *fit);
/* Writes (H - XW)'X - ridge W', outputs x features. */
FSP_MUST_USE fsp_status scaled_ridge_pulls(fsp_run *run, const regression *problem,
                                           const scaled_ridge *fit, matrix pulls);
/* Writes W', outputs x features. */
void scaled_ridge_components(const scaled_ridge *fit, matrix components);
