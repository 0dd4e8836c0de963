/* Both versions of the window kernels, for a file that has defined VECTOR_BYTES. */
#pragma once

#include "kernels/windows.h"

#include <math.h>
#include <stdbool.h>

#define VECTOR __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias))
#define SPECIALISED static inline __attribute__((always_inline))

typedef float reals VECTOR;
typedef int32_t integers VECTOR;
typedef uint32_t wrapping VECTOR;

enum { WIDTH = VECTOR_BYTES / sizeof(float), PARTS = WINDOW_LANES / WIDTH };

/* Integral images may wrap around; a rectangle's sum never does. */
static inline reals rectangle_sums(const uint32_t *sums, const window_corners *corners)
{
    const int32_t *at = corners->at;
    wrapping sum = *(const wrapping *)(sums + at[0]) - *(const wrapping *)(sums + at[1]) -
                   *(const wrapping *)(sums + at[2]) + *(const wrapping *)(sums + at[3]);
    return __builtin_convertvector((integers)sum, reals);
}

static inline void end_those_below(window_run *run, size_t part, reals values, float least)
{
    integers below = values < least;
    uint32_t ended = 0;
    for (size_t lane = 0; lane < WIDTH; lane++)
        ended |= (uint32_t)below[lane] & (1U << lane);
    run->alive &= ~(ended << (part * WIDTH));
}

static inline size_t first_of_part(const window_run *runs, size_t i)
{
    return runs[i / PARTS].first + i % PARTS * WIDTH;
}

static void measure(const uint32_t *sums, const uint32_t *squares, window_corners corners,
                    float area, float least, window_run *runs, size_t count, float *norms)
{
    for (size_t i = 0; i < count * PARTS; i++) {
        size_t first = first_of_part(runs, i);
        reals sum = rectangle_sums(sums + first, &corners);
        reals spread = area * rectangle_sums(squares + first, &corners) - sum * sum;
        end_those_below(&runs[i / PARTS], i % PARTS, spread, least * least);
        for (size_t lane = 0; lane < WIDTH; lane++)
            norms[first + lane] = sqrtf(fabsf(spread[lane]));
    }
}

typedef struct batch {
    size_t count, first[WINDOW_BATCH * PARTS];
    reals norms[WINDOW_BATCH * PARTS];
    /* The leaf reached from each node of the tree in hand; in place of the root's, their totals. */
    reals values[WINDOW_TREE_NODES][WINDOW_BATCH * PARTS];
} batch;

SPECIALISED void apply_node(const uint32_t *sums, const window_node *source, batch *work,
                            size_t rectangles, bool root)
{
    const window_node node = *source;
    const size_t count = work->count;
    const reals leaves[2] = {node.leaves[0] - (reals){0}, node.leaves[1] - (reals){0}};
    const reals *left = work->values[node.next[0]], *right = work->values[node.next[1]];
    reals *values = work->values[node.place];
    for (size_t i = 0; i < count; i++) {
        const uint32_t *window = sums + work->first[i];
        reals feature = node.weights[0] * rectangle_sums(window, &node.corners[0]);
        for (size_t r = 1; r < rectangles; r++)
            feature += node.weights[r] * rectangle_sums(window, &node.corners[r]);
        integers below = feature < node.threshold * work->norms[i];
        reals value = (reals)((below & (integers)(node.next[0] ? left[i] : leaves[0])) |
                              (~below & (integers)(node.next[1] ? right[i] : leaves[1])));
        if (root)
            value += values[i];
        values[i] = value;
    }
}

/* Every node is evaluated, children first, which costs less than the branches that it saves. */
static void judge(const uint32_t *sums, const float *norms, const window_node *nodes,
                  size_t node_count, float least, window_run *runs, size_t count)
{
    _Alignas(64) batch work;
    work.count = count * PARTS;
    for (size_t i = 0; i < count * PARTS; i++) {
        work.first[i] = first_of_part(runs, i);
        work.norms[i] = *(const reals *)(norms + work.first[i]);
        work.values[0][i] = (reals){0};
    }
    for (size_t n = node_count; n-- > 0;) {
        const window_node *node = &nodes[n];
        if (node->weights[2] != 0)
            apply_node(sums, node, &work, 3, node->place == 0);
        else
            apply_node(sums, node, &work, 2, node->place == 0);
    }
    for (size_t i = 0; i < count * PARTS; i++)
        end_those_below(&runs[i / PARTS], i % PARTS, work.values[0][i], least);
}
