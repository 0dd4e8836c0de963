/* A vector holds the sums of several shifts across, so none is summed over its lanes. */
#include "kernels/correlation.h"

#define MOST_VECTOR_BYTES 32 /* PATCH_LANES sums */
#include "kernels/simd.h"

static float best_shift(const int16_t *patch, const int16_t *grid, const float *weights)
{
    float_vector lanes = {0};
    for (size_t across = 0; across < PATCH_LANES; across += FLOAT_LANES) {
        int32_vector sums[PATCH_SHIFTS] = {0};
        for (size_t pair = 0; pair < (size_t)PATCH_CELLS * PATCH_CELLS * PATCH_PAIRS; pair++) {
            const int16_t *values = grid + patch_offset(pair) + 2 * across;
            for (size_t down = 0; down < PATCH_SHIFTS; down++)
                sums[down] += multiply_pairs(repeat_pair(patch + 2 * pair),
                                             load_int16s(values + down * PATCH_GRID_LINE));
        }
        for (size_t down = 0; down < PATCH_SHIFTS; down++)
            lanes = max_floats(lanes, to_floats(sums[down]) *
                                          load_floats(weights + down * PATCH_LANES + across));
    }
    float best = 0;
    for (size_t lane = 0; lane < FLOAT_LANES; lane++)
        best = lanes[lane] > best ? lanes[lane] : best;
    return best;
}

const correlation_kernels BUILT(correlation) = {best_shift};
