/* The linear machine on dense points, in a few dozen steps however the classes overlap. */
#pragma once

#include "solvers/svm/problem.h"

/* About the multiplications of one step. */
double svm_interior_step_cost(size_t rows, size_t features);

/* Replaces the problem's feasible coefficients and their residuals if it finds ones that violate
 * optimality less, as a rule by at most `tolerance`. Adds its steps to `iterations`. */
FSP_MUST_USE fsp_status svm_interior_point(fsp_run *run, svm_kernel kernel, double tolerance,
                                           const svm_problem *problem, size_t *iterations);
