/* Solves the dual problem of a machine for two classes. */
#pragma once

#include "solvers/svm/problem.h"

/* Uninitialised, in scratch. */
FSP_MUST_USE fsp_status svm_problem_new(fsp_run *run, size_t count, svm_problem *problem);

/* Takes the rows and limits, of both signs. Ends when no coefficient that can rise has a residual
 * more than `tolerance` above that of one that can fall. */
FSP_MUST_USE fsp_status svm_solve(fsp_run *run, svm_kernel kernel, double tolerance,
                                  const svm_problem *problem, svm_outcome *outcome);
