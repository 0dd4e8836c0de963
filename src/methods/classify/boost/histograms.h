/* The best splits of a node, or of two siblings, from histograms of their rows' gradients. */
#pragma once

#include "methods/classify/boost/binned.h"

typedef struct bin_split {
    float score; /* as the kernel gives it; 0 if there is no split */
    uint32_t place, last_bin;
    gradient_pair left;
} bin_split;

typedef struct node_search {
    const uint32_t *rows;
    size_t count;
    split_terms terms;
    bool wanted;              /* false if it is summed only for its sibling's sake */
    uint64_t seed;            /* draws the features that it tries */
    gradient_pair *histogram; /* where to keep it, or NULL */
    bin_split best;           /* the result */
} node_search;

typedef struct split_finder {
    const binned_data *data;
    const gradient_pair *pairs;  /* by row */
    size_t *blocks, block_count; /* those that the tree in hand may split */
    double share;                /* of their features that a node tries */

    gradient_pair *ordered; /* the pairs in the order of the nodes' rows */
    gradient_pair *parts;   /* a histogram for each thread that sums a part of a node's rows */
    size_t most_parts;
    bin_split *found; /* by piece of the loop over blocks, and node */
} split_finder;

/* In scratch. The caller sets the pairs. */
FSP_MUST_USE fsp_status split_finder_make(fsp_run *run, const binned_data *data, size_t threads,
                                          split_finder *finder);
/* Settles the features of the next tree, so that a node tries this share of all of them. */
void draw_features(split_finder *finder, double share, uint64_t seed);

/* Whether subtracting from a kept histogram of so many rows beats summing them anew. Nodes that
 * pass cannot keep more than 16 bytes for each stored value. */
bool worth_keeping(const binned_data *data, size_t rows);

FSP_MUST_USE fsp_status search_node(fsp_run *run, const split_finder *finder, node_search *node);
/* The second's histogram arrives as their parent's, and the first's is subtracted from it. */
FSP_MUST_USE fsp_status search_siblings(fsp_run *run, const split_finder *finder,
                                        node_search nodes[2]);
