/* Minimises the loss plus |W|^2 / 2. */
#pragma once

#include "solvers/logistic/basis.h"
#include "solvers/logistic/loss.h"

typedef struct logistic_problem {
    const int32_t *labels; /* as in logistic_loss */
    const double *weights;
    const double *intercepts; /* to start from */
    double c, tolerance;
    size_t most_iterations;
} logistic_problem;

/* In scratch. */
typedef struct logistic_solution {
    matrix weights; /* a row per margin */
    const double *intercepts;
    double objective;
    size_t iterations;
    bool converged;
} logistic_solution;

FSP_MUST_USE fsp_status logistic_solve(fsp_run *run, weight_basis *basis,
                                       const logistic_problem *problem,
                                       logistic_solution *solution);
