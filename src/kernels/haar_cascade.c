#include "kernels/haar_cascade.h"

#define MOST_VECTOR_BYTES 32 /* a run of windows */
#include "kernels/simd.h"

#include <math.h>
#include <stdbool.h>

enum { PARTS = WINDOW_LANES / FLOAT_LANES };

/* Integral images may wrap around; a rectangle's sum never does. */
static inline float_vector rectangle_sums(const uint32_t *sums, const window_corners *corners)
{
    const int32_t *at = corners->at;
    uint32_vector sum = load_uint32s(sums + at[0]) - load_uint32s(sums + at[1]) -
                        load_uint32s(sums + at[2]) + load_uint32s(sums + at[3]);
    return to_floats((int32_vector)sum);
}

static inline void end_those_below(window_run *run, size_t part, float_vector values, float least)
{
    run->alive &= ~(mask_bits(values < least) << (part * FLOAT_LANES));
}

static inline size_t first_of_part(const window_run *runs, size_t i)
{
    return runs[i / PARTS].first + i % PARTS * FLOAT_LANES;
}

static void normalise(const uint32_t *sums, const uint32_t *squares, window_corners corners,
                      float area, float least, window_run *runs, size_t count, float *norms)
{
    for (size_t i = 0; i < count * PARTS; i++) {
        size_t first = first_of_part(runs, i);
        float_vector sum = rectangle_sums(sums + first, &corners);
        float_vector spread = area * rectangle_sums(squares + first, &corners) - sum * sum;
        end_those_below(&runs[i / PARTS], i % PARTS, spread, least * least);
        for (size_t lane = 0; lane < FLOAT_LANES; lane++)
            norms[first + lane] = sqrtf(fabsf(spread[lane]));
    }
}

typedef struct batch {
    size_t count, first[WINDOW_BATCH * PARTS];
    float_vector norms[WINDOW_BATCH * PARTS];
    /* The leaf reached from each node of the tree in hand; in place of the root's, their totals. */
    float_vector values[WINDOW_TREE_NODES][WINDOW_BATCH * PARTS];
} batch;

INLINED void apply_node(const uint32_t *sums, const window_node *source, batch *work,
                        size_t rectangles, bool root)
{
    const window_node node = *source;
    const size_t count = work->count;
    const float_vector leaves[2] = {repeat_float(node.leaves[0]), repeat_float(node.leaves[1])};
    const float_vector *left = work->values[node.next[0]], *right = work->values[node.next[1]];
    float_vector *values = work->values[node.place];
    for (size_t i = 0; i < count; i++) {
        const uint32_t *window = sums + work->first[i];
        float_vector feature = node.weights[0] * rectangle_sums(window, &node.corners[0]);
        for (size_t r = 1; r < rectangles; r++)
            feature += node.weights[r] * rectangle_sums(window, &node.corners[r]);
        int32_vector below = feature < node.threshold * work->norms[i];
        float_vector value =
            SELECT(below, node.next[0] ? left[i] : leaves[0], node.next[1] ? right[i] : leaves[1]);
        if (root)
            value += values[i];
        values[i] = value;
    }
}

/* Every node is evaluated, children first, which costs less than the branches that it saves. */
static void apply_stage(const uint32_t *sums, const float *norms, const window_node *nodes,
                        size_t node_count, float least, window_run *runs, size_t count)
{
    _Alignas(64) batch work;
    work.count = count * PARTS;
    for (size_t i = 0; i < count * PARTS; i++) {
        work.first[i] = first_of_part(runs, i);
        work.norms[i] = load_floats(norms + work.first[i]);
        work.values[0][i] = (float_vector){0};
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

const haar_cascade_kernels BUILT(haar_cascade) = {normalise, apply_stage};
