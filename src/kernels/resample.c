#include "kernels/resample.h"

#include "kernels/simd.h"

enum { PIXELS = VECTOR_BYTES / 2, OUTPUTS = 4 };

/* A weight beside a 0 picks the even or the odd pixel of each pair. */
INLINED void sum_columns(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                         int16_t *line)
{
    int32_vector even = {0}, odd = {0};
    for (size_t t = 0; t < taps; t++, source += width) {
        int16_vector pixels = (int16_vector)widen_bytes(source);
        uint32_vector weight = (uint32_vector)repeat_int16(weights[t]);
        even += multiply_pairs(pixels, (int16_vector)(weight >> 16));
        odd += multiply_pairs(pixels, (int16_vector)(weight << 16));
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

/* Lane i of the result is the sum of the lanes of parts[i]. */
INLINED int32_quad sum_lanes(const int32_quad parts[4])
{
    int32_quad a = parts[0], b = parts[1], c = parts[2], d = parts[3];
    int32_quad ab = (int32_quad){a[0], b[0], a[1], b[1]} + (int32_quad){a[2], b[2], a[3], b[3]};
    int32_quad cd = (int32_quad){c[0], d[0], c[1], d[1]} + (int32_quad){c[2], d[2], c[3], d[3]};
    return (int32_quad){ab[0], ab[1], cd[0], cd[1]} + (int32_quad){ab[2], ab[3], cd[2], cd[3]};
}

INLINED void sum_outputs(const int16_t *line, const size_t *first, const int16_t *weights,
                         size_t taps, size_t count, uint8_t *target)
{
    int32_quad parts[OUTPUTS] = {0};
    for (size_t t = 0; t < taps; t += RESAMPLE_GROUP)
        for (size_t x = 0; x < count; x++)
            parts[x] += multiply_four_pairs(line + first[x] + t, weights + x * taps + t);
    int32_quad sums = sum_lanes(parts) + (1 << (RESAMPLE_HORIZONTAL_SHIFT - 1));
    uint32_t pixels = saturate_to_bytes(sums >> RESAMPLE_HORIZONTAL_SHIFT);
    memcpy(target, &pixels, count);
}

static void horizontal(const int16_t *line, const size_t *first, const int16_t *weights,
                       size_t taps, size_t width, uint8_t *target)
{
    size_t x = 0;
    if (taps == RESAMPLE_GROUP) /* up to halving, the loop over groups vanishes */
        for (; x + OUTPUTS <= width; x += OUTPUTS)
            sum_outputs(line, first + x, weights + x * taps, RESAMPLE_GROUP, OUTPUTS, target + x);
    for (; x + OUTPUTS <= width; x += OUTPUTS)
        sum_outputs(line, first + x, weights + x * taps, taps, OUTPUTS, target + x);
    for (; x < width; x++)
        sum_outputs(line, first + x, weights + x * taps, taps, 1, target + x);
}

const resample_kernels BUILT(resample) = {vertical, horizontal};
