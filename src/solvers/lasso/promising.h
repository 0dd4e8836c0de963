/* Which unused features to try next. A feature's promise is (its pull - mu) / its length: where
 * that is positive, its entry alone lowers the objective by half the square. */
#pragma once

#include "solvers/lasso/row_lasso.h"

/* Appends up to `count` features of zero norm whose promise is highest and above `least`. The set
 * has room for every feature. */
FSP_MUST_USE fsp_status add_promising(fsp_run *run, const row_lasso *solver, row_penalty penalty,
                                      size_t count, double least, column_set *set);
