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

/* The bound that variable i meets when it moves in the direction of `sign`. */
static inline double svm_bound(const svm_problem *problem, size_t i, double sign)
{
    return sign * problem->limits[i] > 0 ? problem->limits[i] : 0;
}

static inline double svm_room(const svm_problem *problem, size_t i, double sign)
{
    return sign * (svm_bound(problem, i, sign) - problem->coefficients[i]);
}

/* The largest of sign x residual among the variables that can move that way. */
static inline double svm_steepest(const svm_problem *problem, double sign)
{
    double best = -INFINITY;
    for (size_t i = 0; i < problem->count; i++)
        if (sign * problem->residuals[i] > best && svm_room(problem, i, sign) > 0)
            best = sign * problem->residuals[i];
    return best;
}

static inline double svm_violation(const svm_problem *problem)
{
    return svm_steepest(problem, 1) + svm_steepest(problem, -1);
}
