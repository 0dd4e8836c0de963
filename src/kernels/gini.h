/* The best Gini score, |L|^2 / sum(L) + |R|^2 / sum(R), of each feature in a block of features with
 * few levels, or in a node with few rows. Sums of weights are exact; the scores have a
 * relative error below (classes + 8) x FLT_EPSILON. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    GINI_BLOCK = 16,
    GINI_LEVELS = 32,
    GINI_FEW_ROWS = 64,
    GINI_STEP = 8 /* a code is its level times this, which spares a shift in the inner loop */
};

typedef struct gini_row {
    uint32_t row;
    int32_t weight; /* a node's weights sum to less than 2^31 */
} gini_row;

/* A row as its node sees it. Weights are whole numbers that sum to about 2^30 at most. */
typedef struct weighted_row {
    int64_t cross; /* 2 x its weight x the weight of its class in the node */
    uint32_t weight;
    uint32_t slot; /* each class of each node on the level has one */
} weighted_row;

/* A node's rows, listed in the order of each feature of a block. */
typedef struct gini_lists {
    const uint32_t *lists; /* `features` lists of `count` rows, which begin `spacing` apart */
    const uint32_t *next;  /* as many more, to fetch into the cache meanwhile */
    size_t features, count, spacing;
    const weighted_row *weighted; /* by row */
    size_t first_slot, classes;
} gini_lists;

/* Working memory for one class. */
typedef struct gini_tally {
    int32_t left[GINI_BLOCK];
    float earlier[GINI_BLOCK]; /* what `left` was before the last stride */
} gini_tally;

/* By feature, from a histogram of GINI_LEVELS levels. */
typedef struct gini_bounds {
    float least[GINI_BLOCK]; /* the best score of a split between levels */
    /* No less than the score of any split within a level or at its edges, and the largest of those.
     */
    float levels[GINI_LEVELS][GINI_BLOCK], most[GINI_BLOCK];
} gini_bounds;

/* By list. A gain is what a split adds to the node's own score. */
typedef struct gini_gains {
    float most[GINI_BLOCK]; /* no less than any gain, rounding included */
    /* A split that gains what is wanted has more than `after` rows on its left, and at most
     * `until`. */
    int32_t after[GINI_BLOCK], until[GINI_BLOCK];
} gini_gains;

typedef struct gini_kernels {
    /* `codes` is rows x GINI_BLOCK. Class c has rows[starts[c]] up to rows[starts[c + 1]]. */
    void (*best_scores)(const uint8_t *codes, size_t levels, const gini_row *rows,
                        const uint32_t *starts, size_t classes, float *scores);
    /* Likewise from the ranks of at most GINI_FEW_ROWS rows, which lie in the order of `rows`. */
    void (*best_scores_of_few)(const int32_t *ranks, const gini_row *rows, const uint32_t *starts,
                               size_t classes, float *scores);
    /* Takes what best_scores does, and bounds the splits that divide a level too. */
    void (*bound_scores)(const uint8_t *codes, const gini_row *rows, const uint32_t *starts,
                         size_t classes, gini_bounds *bounds);
    /* `class_weights` is by slot. */
    void (*bound_gains)(const gini_lists *node, const uint32_t *class_weights, float wanted,
                        gini_tally *tallies, gini_gains *gains);
    /* Copies rows to `left` or `right`, in order, and returns how many go left. `left` may be
     * `rows`. Both have room for all. */
    size_t (*divide)(const uint32_t *rows, size_t count, const uint8_t *goes_left, uint32_t *left,
                     uint32_t *right);
} gini_kernels;
