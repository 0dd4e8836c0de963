/* A feature's importance is its share of the impurity that a tree's splits remove, averaged over
 * the trees that remove any. */
#pragma once

#include "methods/classify/trees/grower.h"
#include "pipeline/interface/state.h"

/* Adds the array "importances". Each tree counts by its vote, or once if `votes` is NULL. */
FSP_MUST_USE fsp_status importances_store(fsp_run *run, const grown_tree *trees,
                                          const double *votes, size_t count, fsp_state *state);
