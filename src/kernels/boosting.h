/* The loops of gradient boosting. Every build gives the same results, to the last bit. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    BOOST_BLOCK = 16,      /* features whose histograms lie side by side, a bin at a time */
    BOOST_TILE = 32,       /* rows that go through a tree together */
    BOOST_TILE_LEAVES = 64 /* the most that such a tree may have */
};

/* A gradient in the upper half and a hessian in the lower, so that one addition sums both. Neither
 * sum may need more than 31 bits, and a hessian is not negative. */
typedef int64_t gradient_pair;

static inline gradient_pair pair_of(int32_t gradient, int32_t hessian)
{
    return (gradient_pair)((uint64_t)(uint32_t)gradient << 32 | (uint32_t)hessian);
}

static inline int32_t gradient_of(gradient_pair pair)
{
    return (int32_t)(pair >> 32);
}

static inline int32_t hessian_of(gradient_pair pair)
{
    return (int32_t)pair;
}

typedef struct split_terms {
    gradient_pair total;
    int32_t least_hessian; /* on each side; above 0 */
    float l2;
} split_terms;

/* A split of a tree whose leaves have a bit each, the leftmost the lowest. A row whose value in
 * `column` exceeds the threshold can reach only the `remaining` leaves. */
typedef struct right_turn {
    double threshold;
    uint64_t remaining;
    size_t column;
} right_turn;

typedef struct boosting_kernels {
    /* `histogram` is bins x BOOST_BLOCK. For each feature: the best G^2 / (H + l2), summed over the
     * two sides, or 0 if no split is allowed; and the first bin after which a split scores that. */
    void (*best_splits)(const gradient_pair *histogram, size_t bins, split_terms terms,
                        float *scores, int32_t *last_bins);
    /* `tile` is columns x BOOST_TILE. Each row's sum gains the value of the leftmost leaf that
     * remains after all turns, which is the one that it reaches (Lucchese et al., 2015). */
    void (*add_leaves)(const double *tile, const right_turn *turns, size_t count,
                       const double *values, double *sums);
} boosting_kernels;
