#include "kernels/gini.h"

#include "kernels/simd.h"

#include <float.h>

enum { VECTORS = GINI_BLOCK / FLOAT_LANES };

typedef union histogram {
    int32_t cells[GINI_LEVELS * GINI_BLOCK];
    int32_vector levels[GINI_LEVELS][VECTORS];
} histogram;

/* Of the split after one level. */
typedef struct cut_sums {
    float_vector left_squares[VECTORS], right_squares[VECTORS];
    int32_vector left[VECTORS];
} cut_sums;

/* Returns the weight of the rows. */
static inline int32_t count_rows(const uint8_t *codes, const gini_row *rows, size_t count,
                                 histogram *counts)
{
    int32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *row = codes + (size_t)rows[i].row * GINI_BLOCK;
        int32_t weight = rows[i].weight;
        total += weight;
#pragma GCC unroll 16
        for (size_t j = 0; j < GINI_BLOCK; j++)
            (counts->cells + j)[(size_t)row[j] * (GINI_BLOCK / GINI_STEP)] += weight;
    }
    return total;
}

/* Adds one class, given its weight on each side. */
static inline void add_to_cut(cut_sums *sums, size_t v, int32_vector left, int32_vector right)
{
    float_vector below = to_floats(left);
    float_vector above = to_floats(right);
    sums->left_squares[v] += below * below;
    sums->right_squares[v] += above * above;
    sums->left[v] += left;
}

static inline void score_cuts(const cut_sums *sums, size_t cuts, int32_t total, float *scores)
{
    float_vector best[VECTORS] = {0};
    for (size_t cut = 0; cut < cuts; cut++) {
        for (size_t v = 0; v < VECTORS; v++) {
            int32_vector weight = sums[cut].left[v];
            float_vector left = to_floats(weight) + FLT_MIN;
            float_vector right = to_floats(total - weight) + FLT_MIN;
            float_vector score =
                sums[cut].left_squares[v] / left + sums[cut].right_squares[v] / right;
            int32_vector better = (score > best[v]) & (weight > 0) & (weight < total);
            best[v] = SELECT(better, score, best[v]);
        }
    }
    memcpy(scores, best, sizeof best);
}

/* Empties the levels that it reads. */
static inline void add_class(histogram *counts, int32_t total, size_t cuts, cut_sums *sums)
{
    int32_vector left[VECTORS] = {0};
    for (size_t cut = 0; cut < cuts; cut++) {
        for (size_t v = 0; v < VECTORS; v++) {
            left[v] += counts->levels[cut][v];
            counts->levels[cut][v] = (int32_vector){0};
            add_to_cut(&sums[cut], v, left[v], total - left[v]);
        }
    }
}

/* Returns the weight of the node. */
static inline int32_t sum_cuts(const uint8_t *codes, size_t cuts, const gini_row *rows,
                               const uint32_t *starts, size_t classes, cut_sums *sums)
{
    histogram counts;
    memset(&counts, 0, (cuts + (cuts < GINI_LEVELS)) * sizeof *counts.levels);
    memset(sums, 0, cuts * sizeof *sums);
    int32_t total = 0;
    for (size_t c = 0; c < classes; c++) {
        int32_t weight = count_rows(codes, rows + starts[c], starts[c + 1] - starts[c], &counts);
        add_class(&counts, weight, cuts, sums);
        total += weight;
    }
    return total;
}

static void best_scores(const uint8_t *codes, size_t levels, const gini_row *rows,
                        const uint32_t *starts, size_t classes, float *scores)
{
    cut_sums sums[GINI_LEVELS];
    score_cuts(sums, levels - 1, sum_cuts(codes, levels - 1, rows, starts, classes, sums), scores);
}

/* A side's impurity, its weight less its part of the score, never falls as it gains rows. So a
 * split within a level is at least as impure as the levels below and above it. */
static void bound_scores(const uint8_t *codes, const gini_row *rows, const uint32_t *starts,
                         size_t classes, float *scores)
{
    cut_sums sums[GINI_LEVELS];
    int32_t total = sum_cuts(codes, GINI_LEVELS, rows, starts, classes, sums);
    float_vector best[VECTORS] = {0};
    for (size_t v = 0; v < VECTORS; v++) {
        int32_vector below = {0};
        float_vector score_below = {0};
        for (const cut_sums *cut = sums; cut < sums + GINI_LEVELS; cut++) {
            float_vector left = to_floats(cut->left[v]) + FLT_MIN;
            float_vector right = to_floats(total - cut->left[v]) + FLT_MIN;
            float_vector within = to_floats(cut->left[v] - below);
            float_vector bound = score_below + within + cut->right_squares[v] / right;
            best[v] = max_floats(bound, best[v]);
            below = cut->left[v];
            score_below = cut->left_squares[v] / left;
        }
    }
    memcpy(scores, best, sizeof best);
}

/* There is a cut after each row's own value, so nothing is sorted. */
static void best_scores_of_few(const int32_t *ranks, const gini_row *rows, const uint32_t *starts,
                               size_t classes, float *scores)
{
    int32_vector values[GINI_FEW_ROWS][VECTORS], weights[GINI_FEW_ROWS];
    cut_sums sums[GINI_FEW_ROWS];
    size_t count = starts[classes] - starts[0];
    memcpy(values, ranks, count * sizeof *values);
    memset(sums, 0, count * sizeof *sums);
    int32_t total = 0;
    for (size_t c = 0; c < classes; c++) {
        size_t begin = starts[c] - starts[0], end = starts[c + 1] - starts[0];
        int32_t weight = 0;
        for (size_t i = begin; i < end; i++) {
            weights[i] = (int32_vector){0} + rows[starts[0] + i].weight;
            weight += rows[starts[0] + i].weight;
        }
        for (size_t cut = 0; cut < count; cut++) {
            int32_vector right[VECTORS] = {0};
            for (size_t i = begin; i < end; i++) {
#pragma GCC unroll 4
                for (size_t v = 0; v < VECTORS; v++)
                    right[v] += weights[i] & (values[i][v] > values[cut][v]);
            }
#pragma GCC unroll 4
            for (size_t v = 0; v < VECTORS; v++)
                add_to_cut(&sums[cut], v, weight - right[v], right[v]);
        }
        total += weight;
    }
    score_cuts(sums, count, total, scores);
}

const gini_kernels BUILT(gini) = {best_scores, best_scores_of_few, bound_scores};
