/* Ridge logistic regression of two classes on sparse rows, through its dual. It needs few passes if
 * the rows are nearly independent, as short texts are, and gives up early if they are not. */
#pragma once

#include "solvers/logistic/problem.h"
#include "solvers/svm/sparse_points.h"

typedef struct dual_rows {
    double *mean, *norms, unit; /* as in sparse_points_of */
    sparse_points points;
} dual_rows;

/* In scratch. */
FSP_MUST_USE fsp_status dual_rows_of(fsp_run *run, const fsp_data *data, dual_rows *rows);
/* The solution has weights only if it has converged. */
FSP_MUST_USE fsp_status logistic_dual_ascent(fsp_run *run, const dual_rows *rows,
                                             const logistic_problem *problem,
                                             logistic_solution *solution);
