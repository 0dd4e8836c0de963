/* A cascade's tests on runs of neighbouring windows, whose entries in an integral image lie side by
 * side. A run is named by the index of its first window. The builds agree exactly. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    WINDOW_LANES = 8,      /* windows in a run */
    WINDOW_BATCH = 64,     /* the most runs in a call */
    WINDOW_RECTANGLES = 3, /* the most in a feature */
    WINDOW_TREE_NODES = 8  /* the most in a tree */
};

/* From a window's index to a rectangle's corners; its sum is [0] - [1] - [2] + [3]. */
typedef struct window_corners {
    int32_t at[4];
} window_corners;

/* Side 0 is taken where the weighted sum of the rectangles is below threshold x the window's norm.
 * A side leads to the tree's node next[side], which is a later one, or if that is 0 to its leaf. */
typedef struct window_node {
    window_corners corners[WINDOW_RECTANGLES];
    float weights[WINDOW_RECTANGLES];
    float threshold, leaves[2];
    uint8_t next[2], place; /* in its tree, whose root is 0 */
} window_node;

typedef struct window_run {
    uint32_t first, alive; /* a bit for each window */
} window_run;

typedef struct haar_cascade_kernels {
    /* Sets each window's norm to the area times the deviation of the pixels within `corners`, and
     * ends those with a norm under `least`. */
    void (*normalise)(const uint32_t *sums, const uint32_t *squares, window_corners corners,
                      float area, float least, window_run *runs, size_t count, float *norms);
    /* Ends the windows whose leaves in these trees add up to less than `least`. */
    void (*apply_stage)(const uint32_t *sums, const float *norms, const window_node *nodes,
                        size_t node_count, float least, window_run *runs, size_t count);
} haar_cascade_kernels;
