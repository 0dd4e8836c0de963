/* The dual problem of a machine for two classes, with labels y = +1 or -1:
 *     maximise y'b - b'K b / 2   subject to   sum(b) = 0,  0 <= y[i] b[i] <= cost[i].
 * The decision for x is the sum of b[i] K(i, x), plus a bias. */
#pragma once

#include "solvers/svm/kernel.h"

#include <math.h>

typedef struct svm_problem {
    size_t count;
    size_t *rows;
    double *limits;       /* y[i] cost[i], never 0 */
    double *coefficients; /* b */
    double *residuals;    /* y - K b */
} svm_problem;

typedef struct svm_outcome {
    double bias, objective;
    size_t iterations;
    bool converged;
} svm_outcome;

/* Neither at 0 nor at its limit, so that the row lies on the margin. */
static inline bool svm_is_free(const svm_problem *problem, size_t i)
{
    return problem->coefficients[i] != 0 && problem->coefficients[i] != problem->limits[i];
}

static inline double svm_label(const svm_problem *problem, size_t i)
{
    return copysign(1, problem->limits[i]);
}
