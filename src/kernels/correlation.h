/* Cross-correlation of a descriptor's patch with another descriptor, near the same place. The
 * builds agree exactly. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    PATCH_CELLS = 3, /* along each side; they lie two cells of the grid apart */
    PATCH_PAIRS = 4, /* of values in a cell */
    PATCH_SHIFTS = 7,
    PATCH_LANES = 8,
    PATCH_GRID_WIDTH = 32,
    PATCH_PLANE = 2 * PATCH_GRID_WIDTH,
    PATCH_GRID_LINE = PATCH_PAIRS * PATCH_PLANE,
};

typedef struct correlation_kernels {
    /* The largest of 0 and, for each shift down and across, the product of the patch with the grid
     * times weights[down][across]. The patch is indexed [line][cell][pair][2] and the grid
     * [line][pair][cell][2]. A line of weights has PATCH_LANES, the last of them 0. */
    float (*best_shift)(const int16_t *patch, const int16_t *grid, const float *weights);
} correlation_kernels;

/* Where the patch's pair number `pair` lies in the grid, without a shift. */
static inline size_t patch_offset(size_t pair)
{
    size_t cell = pair / PATCH_PAIRS;
    return cell / PATCH_CELLS * 2 * PATCH_GRID_LINE + pair % PATCH_PAIRS * PATCH_PLANE +
           cell % PATCH_CELLS * 4;
}
