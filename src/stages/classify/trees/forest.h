/* Trees as fitted state, one after another in arrays with an entry a node: "features" (-1 for a
 * leaf), "thresholds", "children" (the left one; the right follows it) and "labels". "roots" has
 * each tree's first node. */
#pragma once

#include "stage/stage.h"
#include "stages/classify/trees/grower.h"

typedef struct forest {
    size_t trees, nodes;
    const int32_t *roots, *features, *children, *labels;
    const double *thresholds;
} forest;

FSP_MUST_USE fsp_status forest_store(fsp_run *run, const grown_tree *trees, size_t count,
                                     fsp_state *state);
FSP_MUST_USE fsp_status forest_validate(fsp_run *run, const fsp_state *state);
/* Of a state that has been validated. */
forest forest_of(const fsp_state *state);

/* Adds to a row's scores what one tree makes of it, given the leaf that the row reaches. */
typedef void (*leaf_vote)(const void *user, size_t tree, size_t leaf, double *scores);

/* A class's score is its share of the votes. */
FSP_MUST_USE fsp_status forest_apply(fsp_run *run, const forest *trees, leaf_vote vote,
                                     const void *user, const fsp_data *input, fsp_data *output);
/* Checks an array of reals from which votes are made. */
FSP_MUST_USE fsp_status forest_expect_votes(fsp_run *run, const fsp_state *state, const char *name,
                                            size_t count);
