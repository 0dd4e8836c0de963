/* A fast start for the linear machine on sparse points. */
#pragma once

#include "solvers/svm/problem.h"

/* From coefficients of 0, finds feasible ones that are usually optimal to within `tolerance`, and
 * their residuals. Adds the number of its moves to `iterations`. */
FSP_MUST_USE fsp_status svm_coordinate_ascent(fsp_run *run, const svm_points *points,
                                              double tolerance, const svm_problem *problem,
                                              size_t *iterations);
