/* Logistic regression with the elastic net: minimises
 *     c loss + l1_ratio |W|_1 + (1 - l1_ratio) |W|^2 / 2,   for l1_ratio > 0.
 * Each problem starts from the solution of the last, so give them in order of rising c. */
#pragma once

#include "data/data.h"
#include "solvers/logistic/problem.h"

typedef struct net_path net_path;

/* In scratch. All problems on the path have the labels and weights of `first`. */
FSP_MUST_USE fsp_status net_path_new(fsp_run *run, const fsp_data *data, const double *means,
                                     size_t margins, const logistic_problem *first,
                                     net_path **path);
/* The solution lasts until the next call. */
FSP_MUST_USE fsp_status net_path_solve(fsp_run *run, net_path *path,
                                       const logistic_problem *problem,
                                       logistic_solution *solution);
