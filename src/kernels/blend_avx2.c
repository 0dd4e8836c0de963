#include "kernels/blend.h"

#include <immintrin.h>

enum { PIXELS = 16, OUTPUTS = 4 };

static __m256i widened(const uint8_t *pixels)
{
    return _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)pixels));
}

/* Takes two lines a step; an odd last line is paired with itself, at the padding's weight of 0. */
static __m256i blend_columns(const uint8_t *source, size_t width, const int16_t *weights,
                             size_t taps)
{
    __m256i low = _mm256_setzero_si256(), high = low;
    for (size_t t = 0; t < taps; t += 2, source += 2 * width) {
        __m256i pair = _mm256_broadcastd_epi32(_mm_loadu_si32(weights + t));
        __m256i upper = widened(source), lower = t + 1 < taps ? widened(source + width) : upper;
        low = _mm256_add_epi32(low, _mm256_madd_epi16(_mm256_unpacklo_epi16(upper, lower), pair));
        high = _mm256_add_epi32(high, _mm256_madd_epi16(_mm256_unpackhi_epi16(upper, lower), pair));
    }
    return _mm256_packs_epi32(_mm256_srai_epi32(low, BLEND_DOWN_SHIFT),
                              _mm256_srai_epi32(high, BLEND_DOWN_SHIFT));
}

/* In both passes the last step overlaps the one before it, so that no tail is left. */
static void down(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                 int16_t *line)
{
    if (width < PIXELS) {
        blend_portable.down(source, width, weights, taps, line);
        return;
    }
    for (size_t next = 0; next < width; next += PIXELS) {
        size_t x = next + PIXELS <= width ? next : width - PIXELS;
        _mm256_storeu_si256((__m256i *)(line + x), blend_columns(source + x, width, weights, taps));
    }
}

static __m128i products(const int16_t *values, const int16_t *weights)
{
    return _mm_madd_epi16(_mm_loadu_si128((const __m128i *)values),
                          _mm_loadu_si128((const __m128i *)weights));
}

static __m128i blend_outputs(const int16_t *line, const size_t *first, const int16_t *weights,
                             size_t taps)
{
    __m128i sums[OUTPUTS];
    for (size_t i = 0; i < OUTPUTS; i++)
        sums[i] = products(line + first[i], weights + i * taps);
    for (size_t t = BLEND_GROUP; t < taps; t += BLEND_GROUP)
        for (size_t i = 0; i < OUTPUTS; i++)
            sums[i] = _mm_add_epi32(sums[i], products(line + first[i] + t, weights + i * taps + t));
    __m128i totals =
        _mm_hadd_epi32(_mm_hadd_epi32(sums[0], sums[1]), _mm_hadd_epi32(sums[2], sums[3]));
    __m128i half = _mm_set1_epi32(1 << (BLEND_ACROSS_SHIFT - 1));
    return _mm_srai_epi32(_mm_add_epi32(totals, half), BLEND_ACROSS_SHIFT);
}

static void across(const int16_t *line, const size_t *first, const int16_t *weights, size_t taps,
                   size_t width, uint8_t *target)
{
    if (width < OUTPUTS) {
        blend_portable.across(line, first, weights, taps, width, target);
        return;
    }
    for (size_t next = 0; next < width; next += OUTPUTS) {
        size_t x = next + OUTPUTS <= width ? next : width - OUTPUTS;
        __m128i pixels = blend_outputs(line, first + x, weights + x * taps, taps);
        pixels = _mm_packs_epi32(pixels, pixels);
        _mm_storeu_si32(target + x, _mm_packus_epi16(pixels, pixels));
    }
}

const blend_kernels blend_avx2 = {down, across};
