/* The rounds of gradient boosting. */
#pragma once

#include "methods/classify/boost/newton_tree.h"

/* A 0 leaves the choice to the size of the data, but for max_depth and l2. */
typedef struct boost_params {
    size_t rounds, leaves, min_leaf, max_depth, bins;
    double rate, l2, features, samples;
} boost_params;

typedef struct boosted_trees {
    grown_tree *trees; /* each node's label is the class to whose margin the tree adds */
    size_t count, rounds;
    double *offsets; /* by class: the margins before the first tree */
} boosted_trees;

/* In scratch. */
FSP_MUST_USE fsp_status boost_trees(fsp_run *run, boost_params params, const fsp_data *train,
                                    boosted_trees *result);
