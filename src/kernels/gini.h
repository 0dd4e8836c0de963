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

typedef struct gini_kernels {
    /* `codes` is rows x GINI_BLOCK. Class c has rows[starts[c]] up to rows[starts[c + 1]]. */
    void (*best_scores)(const uint8_t *codes, size_t levels, const gini_row *rows,
                        const uint32_t *starts, size_t classes, float *scores);
    /* Likewise from the ranks of at most GINI_FEW_ROWS rows, which lie in the order of `rows`. */
    void (*best_scores_of_few)(const int32_t *ranks, const gini_row *rows, const uint32_t *starts,
                               size_t classes, float *scores);
    /* As best_scores with GINI_LEVELS levels, but no less than the score of any split at all, even
     * one that divides a level. */
    void (*bound_scores)(const uint8_t *codes, const gini_row *rows, const uint32_t *starts,
                         size_t classes, float *scores);
} gini_kernels;
