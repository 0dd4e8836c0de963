#include "kernels/blend.h"

#include <immintrin.h>

enum { PIXELS = 32, OUTPUTS = 8 };

#define INLINED static inline __attribute__((always_inline))

INLINED __m256i loaded(const void *address)
{
    return _mm256_loadu_si256(address);
}

/* Adds two lines, weighed by two consecutive weights, to four vectors of sums. */
INLINED void add_lines(__m256i upper, __m256i lower, const int16_t *weights, __m256i *sums)
{
    __m256i pair = _mm256_broadcastd_epi32(_mm_loadu_si32(weights)), zero = _mm256_setzero_si256();
    __m256i low = _mm256_unpacklo_epi8(upper, lower), high = _mm256_unpackhi_epi8(upper, lower);
    __m256i quarters[] = {_mm256_unpacklo_epi8(low, zero), _mm256_unpackhi_epi8(low, zero),
                          _mm256_unpacklo_epi8(high, zero), _mm256_unpackhi_epi8(high, zero)};
    for (size_t i = 0; i < 4; i++)
        sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(quarters[i], pair));
}

INLINED __m256i narrowed(const __m256i *sums)
{
    return _mm256_packs_epi32(_mm256_srai_epi32(sums[0], BLEND_DOWN_SHIFT),
                              _mm256_srai_epi32(sums[1], BLEND_DOWN_SHIFT));
}

/* Takes two lines a step; an odd last line is paired with itself, at the padding's weight of 0. */
INLINED void blend_columns(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                           int16_t *line)
{
    __m256i sums[4] = {0};
    for (size_t t = 0; t < taps; t += 2, source += 2 * width)
        add_lines(loaded(source), loaded(t + 1 < taps ? source + width : source), weights + t,
                  sums);
    _mm256_storeu2_m128i((__m128i *)(line + 16), (__m128i *)line, narrowed(sums));
    _mm256_storeu2_m128i((__m128i *)(line + 24), (__m128i *)(line + 8), narrowed(sums + 2));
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
        blend_columns(source + x, width, weights, taps, line + x);
    }
}

/* Four partial sums for each of two neighbouring outputs, which get a half of the vector each. */
INLINED __m256i products(const int16_t *line, const size_t *first, const int16_t *weights,
                         size_t taps)
{
    __m256i sums = _mm256_setzero_si256();
    for (size_t t = 0; t < taps; t += BLEND_GROUP) {
        __m256i values = _mm256_loadu2_m128i((const __m128i *)(line + first[1] + t),
                                             (const __m128i *)(line + first[0] + t));
        __m256i factors = taps == BLEND_GROUP
                              ? loaded(weights)
                              : _mm256_loadu2_m128i((const __m128i *)(weights + taps + t),
                                                    (const __m128i *)(weights + t));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(values, factors));
    }
    return sums;
}

INLINED void blend_outputs(const int16_t *line, const size_t *first, const int16_t *weights,
                           size_t taps, uint8_t *target)
{
    __m256i sums[OUTPUTS / 2];
    for (size_t i = 0; i < OUTPUTS / 2; i++)
        sums[i] = products(line, first + 2 * i, weights + 2 * i * taps, taps);
    __m256i totals =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
    __m256i half = _mm256_set1_epi32(1 << (BLEND_ACROSS_SHIFT - 1));
    totals = _mm256_srai_epi32(_mm256_add_epi32(totals, half), BLEND_ACROSS_SHIFT);
    /* The halves hold the even outputs and the odd ones. */
    __m128i pixels = _mm_blend_epi16(_mm256_castsi256_si128(totals),
                                     _mm_slli_epi32(_mm256_extracti128_si256(totals, 1), 16), 0xAA);
    _mm_storeu_si64(target, _mm_packus_epi16(pixels, pixels));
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
        /* Up to halving, one group is enough, and the loops over groups vanish. */
        if (taps == BLEND_GROUP)
            blend_outputs(line, first + x, weights + x * taps, BLEND_GROUP, target + x);
        else
            blend_outputs(line, first + x, weights + x * taps, taps, target + x);
    }
}

const blend_kernels blend_avx2 = {down, across};
