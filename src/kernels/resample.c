#include "kernels/resample.h"

#include "kernels/simd.h"

enum { PIXELS = VECTOR_BYTES / 2, OUTPUTS = 64 };

/* Takes two lines a step; an odd last line is paired with itself, at the padding's weight of 0. */
INLINED void sum_columns(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                         int16_t *line)
{
    int32_vector even = {0}, odd = {0};
    for (size_t t = 0; t < taps; t += 2, source += 2 * width) {
        uint32_vector upper = (uint32_vector)widen_bytes(source);
        uint32_vector lower = (uint32_vector)widen_bytes(t + 1 < taps ? source + width : source);
        int16_vector pair = repeat_pair(weights + t);
        even += multiply_pairs((int16_vector)((upper & 0xFFFF) | lower << 16), pair);
        odd += multiply_pairs((int16_vector)(upper >> 16 | (lower & 0xFFFF0000)), pair);
    }
    store_uint32s(line, (uint32_vector)(even >> RESAMPLE_VERTICAL_SHIFT & 0xFFFF) |
                            (uint32_vector)(odd >> RESAMPLE_VERTICAL_SHIFT) << 16);
}

static void vertical(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                     int16_t *line)
{
    if (width >= PIXELS) {
        for (size_t next = 0; next < width; next += PIXELS) {
            size_t x = next + PIXELS <= width ? next : width - PIXELS; /* the last step overlaps */
            sum_columns(source + x, width, weights, taps, line + x);
        }
        return;
    }
    for (size_t x = 0; x < width; x++) {
        int32_t sum = 0;
        for (size_t t = 0; t < taps; t++)
            sum += weights[t] * source[t * width + x];
        line[x] = (int16_t)(sum >> RESAMPLE_VERTICAL_SHIFT);
    }
}

/* Each output gets four partial sums, which a second loop adds for many outputs at once. */
INLINED void sum_outputs(const int16_t *line, const size_t *first, const int16_t *weights,
                         size_t taps, size_t count, uint8_t *restrict target)
{
    int32_quad partial[OUTPUTS];
    for (size_t x = 0; x < count; x++) {
        int32_quad sums = {0};
        for (size_t t = 0; t < taps; t += RESAMPLE_GROUP)
            sums += multiply_four_pairs(line + first[x] + t, weights + x * taps + t);
        partial[x] = sums;
    }
    const int32_t *parts = (const int32_t *)partial, half = 1 << (RESAMPLE_HORIZONTAL_SHIFT - 1);
    for (size_t x = 0; x < count; x++, parts += 4) {
        int32_t sum =
            (parts[0] + parts[1] + parts[2] + parts[3] + half) >> RESAMPLE_HORIZONTAL_SHIFT;
        sum = sum < 0 ? 0 : sum;
        target[x] = (uint8_t)(sum > UINT8_MAX ? UINT8_MAX : sum);
    }
}

static void horizontal(const int16_t *line, const size_t *first, const int16_t *weights,
                       size_t taps, size_t width, uint8_t *target)
{
    for (size_t x = 0; x < width; x += OUTPUTS) {
        size_t count = width - x < OUTPUTS ? width - x : OUTPUTS;
        if (taps == RESAMPLE_GROUP) /* up to halving, the loop over groups vanishes */
            sum_outputs(line, first + x, weights + x * taps, RESAMPLE_GROUP, count, target + x);
        else
            sum_outputs(line, first + x, weights + x * taps, taps, count, target + x);
    }
}

const resample_kernels BUILT(resample) = {vertical, horizontal};
