/* The problem of row_lasso.h, solved one row of W at a time, in scans of the design's columns. The
 * design must be `scanned`, and the targets must have mean 0. */
#pragma once

#include "solvers/lasso/scaled_ridge.h"

typedef struct row_penalty {
    double mu; /* above 0 and below the smallest that makes W zero */
    double ridge;
} row_penalty;

/* The caller supplies the arrays, and the weights and strengths to start from. The rest is as in
 * row_lasso. */
typedef struct coordinate_solution {
    matrix weights; /* W, features x outputs */
    double *norms, *strengths;
    size_t selected, sweeps;
    double objective, gap;
} coordinate_solution;

/* Stops at a gap of `tolerance`, or after about `most_sweeps`. */
FSP_MUST_USE fsp_status coordinate_descent(fsp_run *run, const regression *problem,
                                           row_penalty penalty, double tolerance,
                                           size_t most_sweeps, coordinate_solution *solution);
