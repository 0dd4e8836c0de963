/* Trees as fitted state, one after another in arrays with an entry a node: "features" (-1 for a
 * leaf), "thresholds", "children" (the left one; the right follows it) and "labels". "roots" has
 * each tree's first node. */
#pragma once

#include "methods/classify/trees/grower.h"
#include "pipeline/interface/stage.h"

typedef struct stored_trees {
    size_t trees, nodes;
    const int32_t *roots, *features, *children, *labels;
    const double *thresholds;
} stored_trees;

FSP_MUST_USE fsp_status trees_store(fsp_run *run, const grown_tree *trees, size_t count,
                                    fsp_state *state);
FSP_MUST_USE fsp_status trees_validate(fsp_run *run, const fsp_state *state);
/* Of a state that has been validated. */
stored_trees trees_of(const fsp_state *state);

/* Adds to a row's scores what one tree makes of it, given the leaf that the row reaches. */
typedef void (*leaf_vote)(const void *user, size_t tree, size_t leaf, double *scores);

typedef struct tree_votes {
    stored_trees trees;
    leaf_vote vote;
    const void *user;
    const fsp_data *input;
    size_t classes;
    const bool *skipped; /* trees x rows, or NULL if every tree votes on every row */
} tree_votes;

/* Sums the votes on some rows of the input into `scores`, which starts with those of `begin`. Uses
 * scratch. */
FSP_MUST_USE fsp_status count_votes(fsp_run *run, const tree_votes *job, size_t begin, size_t end,
                                    double *scores);
/* How many rows to count at a time. */
size_t votes_grain(const tree_votes *job);

/* A class's score is its share of the votes. */
FSP_MUST_USE fsp_status trees_apply(fsp_run *run, const stored_trees *trees, leaf_vote vote,
                                    const void *user, const fsp_data *input, fsp_data *output);
/* Checks an array of reals from which votes are made. */
FSP_MUST_USE fsp_status trees_expect_votes(fsp_run *run, const fsp_state *state, const char *name,
                                           size_t count);
