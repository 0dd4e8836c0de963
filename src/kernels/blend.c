#include "kernels/blend.h"

enum { BLOCK = 256 };

static void down(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                 int16_t *line)
{
    for (size_t left = 0; left < width; left += BLOCK) {
        size_t count = width - left < BLOCK ? width - left : BLOCK;
        int32_t sums[BLOCK] = {0};
        for (size_t t = 0; t < taps; t++)
            for (size_t x = 0; x < count; x++)
                sums[x] += weights[t] * (int16_t)source[t * width + left + x];
        for (size_t x = 0; x < count; x++)
            line[left + x] = (int16_t)(sums[x] >> BLEND_DOWN_SHIFT);
    }
}

static void across(const int16_t *line, const size_t *first, const int16_t *weights, size_t taps,
                   size_t width, uint8_t *target)
{
    for (size_t x = 0; x < width; x++) {
        const int16_t *values = line + first[x];
        int32_t sum = 1 << (BLEND_ACROSS_SHIFT - 1);
        for (size_t t = 0; t < taps / BLEND_GROUP * BLEND_GROUP; t++)
            sum += weights[x * taps + t] * values[t];
        sum >>= BLEND_ACROSS_SHIFT;
        target[x] = (uint8_t)(sum < 0 ? 0 : sum > UINT8_MAX ? UINT8_MAX : sum);
    }
}

const blend_kernels blend_portable = {down, across};
