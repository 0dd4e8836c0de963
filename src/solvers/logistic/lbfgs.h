/* Minimises the loss plus |W|^2 / 2. */
#pragma once

#include "solvers/logistic/basis.h"
#include "solvers/logistic/loss.h"
#include "solvers/logistic/problem.h"

FSP_MUST_USE fsp_status logistic_solve(fsp_run *run, weight_basis *basis,
                                       const logistic_problem *problem,
                                       logistic_solution *solution);
