/* Bootstrap samples of whole row groups, so that no row is out of the bag while a copy of it is in.
 */
#pragma once

#include "methods/classify/trees/stored.h"

typedef struct bagging {
    const fsp_data *data;
    const double *weights;
    size_t group_bound, group_count;
    uint32_t *groups; /* those that have weight */
} bagging;

/* In scratch. */
FSP_MUST_USE fsp_status bagging_make(fsp_run *run, const fsp_data *data, const double *weights,
                                     bagging *bags);
/* Draws as many groups as there are, with replacement, and multiplies each row's weight by how
 * often its group came up. `draws` has room for the bound on groups. */
void draw_bag(const bagging *bags, uint64_t seed, uint32_t *draws, double *weights, bool *in_bag);

/* The weighted accuracy on the rows that get a vote, or NaN if none does. */
FSP_MUST_USE fsp_status out_of_bag_accuracy(fsp_run *run, const bagging *bags,
                                            const tree_votes *votes, double *accuracy);
