#include "kernels/gini.h"

#include "kernels/simd.h"

#include <float.h>

enum { VECTORS = GINI_BLOCK / FLOAT_LANES, ROWS_PER_STRIDE = 4, LONGEST_STRIDE = 32 };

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
                         size_t classes, gini_bounds *bounds)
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
            store_floats(bounds->levels[cut - sums] + v * FLOAT_LANES, bound);
            best[v] = max_floats(bound, best[v]);
            below = cut->left[v];
            score_below = cut->left_squares[v] / left;
        }
    }
    score_cuts(sums, GINI_LEVELS - 1, total, bounds->least);
    memcpy(bounds->most, best, sizeof best);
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

/* A bound is looser over a longer stride, and most of all near an end of the list. */
static inline size_t stride_at(size_t done, size_t count)
{
    size_t to_end = done < count - done ? done : count - done;
    size_t stride = 1 + to_end / ROWS_PER_STRIDE;
    return stride < LONGEST_STRIDE ? stride : LONGEST_STRIDE;
}

INLINED void tally_rows(const gini_lists *node, size_t features, size_t begin, size_t end,
                        gini_tally *tallies)
{
    const weighted_row *weighted = node->weighted;
    size_t spacing = node->spacing, first = node->first_slot;
    for (size_t i = begin; i < end; i++) {
        if (i % GINI_BLOCK < features)
            __builtin_prefetch(node->next + i % GINI_BLOCK * spacing + i, 0, 2);
        const uint32_t *listed = node->lists + i;
#pragma GCC unroll 16
        for (size_t j = 0; j < features; j++, listed += spacing)
            tallies[weighted[*listed].slot - first].left[j] += (int32_t)weighted[*listed].weight;
    }
}

/* Of the split at the end of a stride. */
typedef struct stride_end {
    float_vector left, balance, gain;
} stride_end;

/* With a weight w of W on the left, and the node's class shares p, the gain is |L - p w|^2 over the
 * balance w (W - w) / W. Within a stride, a class is furthest from its share if all of its rows
 * come first, or last. Nor can the gain change by more than twice the weight that moves; and as it
 * is convex, it is largest with the stride's heaviest class all on one side, so only the others
 * count. Returns the bound within the stride, and moves `end` on. */
static inline float_vector bound_stride(gini_tally *tallies, const uint32_t *class_weights,
                                        size_t classes, int32_t total, size_t lane, stride_end *end)
{
    int32_vector weight = {0};
    for (size_t c = 0; c < classes; c++)
        weight += load_int32s(tallies[c].left + lane);
    stride_end start = *end;
    float_vector left = to_floats(weight), at_end = {0}, furthest = {0}, heaviest = {0};
    float unit = 1 / (float)total;
    for (size_t c = 0; c < classes; c++) {
        float share = (float)class_weights[c] * unit;
        float_vector before = load_floats(tallies[c].earlier + lane);
        float_vector after = to_floats(load_int32s(tallies[c].left + lane));
        store_floats(tallies[c].earlier + lane, after);
        float_vector excess = after - share * left, own = (after - before) * (1 - share);
        float_vector extreme = max_floats(before - share * start.left + own, own - excess);
        heaviest = max_floats(after - before, heaviest);
        at_end = multiply_add_floats(excess, excess, at_end);
        furthest = multiply_add_floats(extreme, extreme, furthest);
    }
    float_vector balance = left * to_floats(total - weight) * unit;
    *end = (stride_end){left, balance, at_end / balance};
    float_vector moved = left - start.left;
    float_vector near_ends = min_floats((start.gain + end->gain) / 2 + moved,
                                        max_floats(start.gain, end->gain) + 2 * (moved - heaviest));
    return min_floats(furthest / min_floats(start.balance, balance), near_ends);
}

static void bound_gains(const gini_lists *node, const uint32_t *class_weights, float wanted,
                        gini_tally *tallies, gini_gains *gains)
{
    memset(tallies, 0, node->classes * sizeof *tallies);
    class_weights += node->first_slot;
    int32_t total = 0;
    for (size_t c = 0; c < node->classes; c++)
        total += (int32_t)class_weights[c];
    float rounding = ((float)node->classes + 32) * FLT_EPSILON * (float)total;
    stride_end ends[VECTORS] = {0};
    int32_vector after[VECTORS] = {0}, until[VECTORS] = {0};
    float_vector best[VECTORS] = {0};
    for (size_t done = 0, stride; done + 1 < node->count; done += stride) {
        stride = stride_at(done, node->count);
        if (node->features == GINI_BLOCK)
            tally_rows(node, GINI_BLOCK, done, done + stride, tallies);
        else
            tally_rows(node, node->features, done, done + stride, tallies);
        for (size_t v = 0; v < VECTORS; v++) {
            float_vector within = bound_stride(tallies, class_weights, node->classes, total,
                                               v * FLOAT_LANES, &ends[v]);
            float_vector bound = (stride == 1 ? ends[v].gain : within) + rounding;
            int32_vector reaches = bound >= wanted;
            best[v] = max_floats(bound, best[v]);
            after[v] = SELECT(until[v] == 0, repeat_int32((int32_t)done), after[v]);
            until[v] = SELECT(reaches, repeat_int32((int32_t)(done + stride)), until[v]);
        }
    }
    memcpy(gains->most, best, sizeof best);
    memcpy(gains->after, after, sizeof after);
    memcpy(gains->until, until, sizeof until);
}

static size_t divide(const uint32_t *rows, size_t count, const uint8_t *goes_left, uint32_t *left,
                     uint32_t *right)
{
    size_t lefts = 0, i = 0;
    for (; i + FLOAT_LANES <= count; i += FLOAT_LANES)
        lefts += divide_lanes(rows + i, goes_left, left + lefts, right + i - lefts);
    for (; i < count; i++) {
        uint32_t row = rows[i];
        left[lefts] = right[i - lefts] = row;
        lefts += goes_left[row];
    }
    return lefts;
}

const gini_kernels BUILT(gini) = {best_scores, best_scores_of_few, bound_scores, bound_gains,
                                  divide};
