#include "kernels/patch.h"

enum { LINE_VALUES = 2 * PATCH_LANES };

static float search(const int16_t *patch, const int16_t *grid, const float *weights)
{
    int32_t sums[PATCH_SHIFTS][LINE_VALUES] = {0};
    for (size_t pair = 0; pair < (size_t)PATCH_CELLS * PATCH_CELLS * PATCH_PAIRS; pair++) {
        int16_t sought[LINE_VALUES];
        for (size_t j = 0; j < LINE_VALUES; j++)
            sought[j] = patch[2 * pair + j % 2];
        const int16_t *values = grid + patch_offset(pair);
        for (size_t down = 0; down < PATCH_SHIFTS; down++)
#pragma omp simd
            for (size_t j = 0; j < LINE_VALUES; j++)
                sums[down][j] += sought[j] * values[down * PATCH_GRID_LINE + j];
    }
    float best = 0;
    for (size_t down = 0; down < PATCH_SHIFTS; down++)
        for (size_t lane = 0; lane < PATCH_LANES; lane++) {
            float found = (float)(sums[down][2 * lane] + sums[down][2 * lane + 1]) *
                          weights[down * PATCH_LANES + lane];
            best = found > best ? found : best;
        }
    return best;
}

const patch_kernels patch_portable = {search};
