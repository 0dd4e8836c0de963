/* A register holds the sums of all shifts across, so none is summed over its lanes. */
#include "kernels/patch.h"

#include <immintrin.h>

static float search(const int16_t *patch, const int16_t *grid, const float *weights)
{
    __m256i sums[PATCH_SHIFTS] = {0};
    for (size_t pair = 0; pair < (size_t)PATCH_CELLS * PATCH_CELLS * PATCH_PAIRS; pair++) {
        __m256i sought = _mm256_broadcastd_epi32(_mm_loadu_si32(patch + 2 * pair));
        const int16_t *values = grid + patch_offset(pair);
        for (size_t down = 0; down < PATCH_SHIFTS; down++) {
            __m256i line = _mm256_loadu_si256((const void *)(values + down * PATCH_GRID_LINE));
            sums[down] = _mm256_add_epi32(sums[down], _mm256_madd_epi16(sought, line));
        }
    }
    __m256 lanes = _mm256_setzero_ps();
    for (size_t down = 0; down < PATCH_SHIFTS; down++)
        lanes = _mm256_max_ps(lanes, _mm256_cvtepi32_ps(sums[down]) *
                                         _mm256_loadu_ps(weights + down * PATCH_LANES));
    float best = 0;
    for (size_t lane = 0; lane < PATCH_LANES; lane++)
        best = lanes[lane] > best ? lanes[lane] : best;
    return best;
}

const patch_kernels patch_avx2 = {search};
