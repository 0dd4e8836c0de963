/* A cascade, ready to run on tiles. Every image is searched in tiles of one layout, so that a
 * rectangle's corners are at fixed distances from its window. */
#pragma once

#include "face/detect/cascade/pyramid.h"
#include "kernels/haar_cascade.h"

enum {
    CASCADE_WINDOW_LIMIT = 64, /* on each side, in pixels */
    CASCADE_STAGE_LIMIT = 256,
    CASCADE_NODE_LIMIT = 32768, /* and as many features */

    /* The span of the windows' top left corners in a tile. */
    TILE_WIDTH = 320,
    TILE_HEIGHT = 128,
    /* Runs of windows may reach past the last one, in each half of a line. */
    TILE_STRIDE = TILE_WIDTH + CASCADE_WINDOW_LIMIT + 2 * WINDOW_LANES,
    /* The tilted integral image follows the upright one at this distance. */
    TILE_PLANE = TILE_STRIDE * (TILE_HEIGHT + CASCADE_WINDOW_LIMIT),
    TILE_SPACINGS = 2
};

/* For windows 2 pixels apart, a line holds its even columns and then its odd ones. */
static inline size_t tile_index(size_t x, size_t y, size_t spacing)
{
    return y * TILE_STRIDE + x % spacing * (TILE_STRIDE / 2) + x / spacing;
}

typedef struct cascade_stage {
    size_t first_node, nodes;
    float threshold;
} cascade_stage;

struct cascade {
    size_t width, height, stage_count;
    bool tilted;
    cascade_stage stages[CASCADE_STAGE_LIMIT];
    /* For windows 1 and 2 pixels apart. Contrast is measured `inside` a border of one pixel. */
    window_node *nodes[TILE_SPACINGS];
    window_corners inside[TILE_SPACINGS];
};
