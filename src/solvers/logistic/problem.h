/* What the solvers of logistic regression are asked, and what they answer. */
#pragma once

#include "linalg/linalg.h"

typedef struct logistic_problem {
    const int32_t *labels; /* as in logistic_loss */
    const double *weights;
    const double *intercepts; /* the best if all weights are 0 */
    double c, l1_ratio, tolerance;
    size_t most_iterations;
} logistic_problem;

/* In scratch. */
typedef struct logistic_solution {
    matrix weights;           /* a row per margin */
    const double *intercepts; /* for centred rows */
    double objective;
    size_t iterations;
    bool converged;
} logistic_solution;
