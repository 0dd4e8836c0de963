/* Trees whose leaves vote with each class's share of their training weight. Only the classes that a
 * leaf has are stored: node i owns the entries of "share_labels" and "shares" from share_starts[i]
 * to share_starts[i + 1]. */
#pragma once

#include "methods/classify/trees/stored.h"

typedef struct class_share {
    int32_t label;
    double share;
} class_share;

/* Lists the shares of all leaves, at most one a row, and returns how many. From then on a node's
 * span is of that list. `sums` has an entry a class, which is zero before and after. */
size_t list_shares(const tree_grower *grower, grown_tree *tree, double *sums, class_share *shares);
/* Stores the trees too. */
FSP_MUST_USE fsp_status shares_store(fsp_run *run, const grown_tree *trees,
                                     class_share *const *lists, size_t count, fsp_state *state);

typedef struct leaf_shares {
    const int32_t *starts, *labels;
    const double *shares;
} leaf_shares;

leaf_shares shares_of(const fsp_state *state);
/* A leaf_vote, whose `user` is a leaf_shares. */
void vote_by_share(const void *user, size_t tree, size_t leaf, double *scores);

FSP_MUST_USE fsp_status shares_validate(fsp_run *run, const void *params, fsp_state *state);
FSP_MUST_USE fsp_status shares_apply(fsp_run *run, const void *params, const fsp_state *state,
                                     const fsp_data *input, fsp_data *output);
