#include "kernels/coarse.h"

#include <immintrin.h>

enum { LANES = 8, HALVES = PANEL_PROBES / LANES };

static double sum_lanes(__m256d lanes)
{
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

static rounding_sums encode(const double *values, const double *centre, double factor, size_t count,
                            int16_t *codes)
{
    __m256d squares[2] = {0}, errors[2] = {0};
    size_t j = 0;
    for (; j + LANES <= count; j += LANES) {
        __m128i whole[2];
        for (size_t h = 0; h < 2; h++) {
            size_t at = j + 4 * h;
            __m256d exact = (_mm256_loadu_pd(values + at) - _mm256_loadu_pd(centre + at)) * factor;
            __m256d code = _mm256_round_pd(exact, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
            whole[h] = _mm256_cvtpd_epi32(code);
            squares[h] = _mm256_fmadd_pd(code, code, squares[h]);
            errors[h] = _mm256_fmadd_pd(exact - code, exact - code, errors[h]);
        }
        _mm_storeu_si128((__m128i *)(codes + j), _mm_packs_epi32(whole[0], whole[1]));
    }
    rounding_sums sums = {sum_lanes(squares[0] + squares[1]), sum_lanes(errors[0] + errors[1])};
    for (; j < count; j++) {
        double exact = (values[j] - centre[j]) * factor, code = __builtin_rint(exact);
        codes[j] = (int16_t)code;
        sums.codes += code * code;
        sums.errors += (exact - code) * (exact - code);
    }
    return sums;
}

/* Twelve sums, the probes, a row's pair and a product fill the sixteen registers. */
static inline void multiply_step(const int16_t *probes, const int16_t *known, size_t pairs,
                                 __m256i products[COARSE_ROW_STEP][HALVES])
{
    __v8si sums[COARSE_ROW_STEP][HALVES] = {0};
    for (size_t pair = 0; pair < pairs; pair++, known += 2, probes += 2 * PANEL_PROBES) {
        __m256i low = _mm256_loadu_si256((const __m256i *)probes);
        __m256i high = _mm256_loadu_si256((const __m256i *)probes + 1);
        for (size_t r = 0; r < COARSE_ROW_STEP; r++) {
            __m256i both = _mm256_broadcastd_epi32(_mm_loadu_si32(known + 2 * r * pairs));
            sums[r][0] += (__v8si)_mm256_madd_epi16(both, low);
            sums[r][1] += (__v8si)_mm256_madd_epi16(both, high);
        }
    }
    for (size_t r = 0; r < COARSE_ROW_STEP; r++)
        for (size_t h = 0; h < HALVES; h++)
            products[r][h] = (__m256i)sums[r][h];
}

static void estimate(const coarse_vectors *panel, const coarse_vectors *rows, size_t first,
                     size_t count, float *lines)
{
    for (size_t row = first; row < first + count; row += COARSE_ROW_STEP) {
        __m256i products[COARSE_ROW_STEP][HALVES];
        multiply_step(panel->codes, rows->codes + 2 * row * rows->pairs, rows->pairs, products);
        for (size_t h = 0; h < HALVES; h++) {
            __m256 scales = 2 * _mm256_loadu_ps(panel->scales + h * LANES);
            __m256 squares = _mm256_loadu_ps(panel->squares + h * LANES);
            for (size_t r = 0; r < COARSE_ROW_STEP; r++) {
                __m256 product = _mm256_cvtepi32_ps(products[r][h]) * rows->scales[row + r];
                _mm256_storeu_ps(
                    lines + r * PANEL_PROBES + h * LANES,
                    _mm256_fnmadd_ps(scales, product, squares + rows->squares[row + r]));
            }
        }
        lines += COARSE_ROW_STEP * PANEL_PROBES;
    }
}

static inline void lower_line(const float *line, int32_t group, float *minima)
{
    float *least = minima + (size_t)group * PANEL_PROBES;
    for (size_t p = 0; p < PANEL_PROBES; p += LANES)
        _mm256_storeu_ps(least + p,
                         _mm256_min_ps(_mm256_loadu_ps(least + p), _mm256_loadu_ps(line + p)));
}

/* Neighbouring rows tend to share a group and would wait for each other, so take distant ones. */
static void lower(const float *lines, const int32_t *groups, size_t count, float *minima)
{
    enum { STREAMS = 4 };
    size_t length = count / STREAMS;
    for (size_t i = 0; i < length; i++)
        for (size_t s = 0; s < STREAMS; s++)
            lower_line(lines + (s * length + i) * PANEL_PROBES, groups[s * length + i], minima);
    for (size_t i = STREAMS * length; i < count; i++)
        lower_line(lines + i * PANEL_PROBES, groups[i], minima);
}

static size_t within(const float *lines, const int32_t *groups, size_t count, const float *limits,
                     coarse_hit *hits)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++, lines += PANEL_PROBES) {
        const float *limit = limits + (size_t)groups[i] * PANEL_PROBES;
        uint32_t probes = 0;
        for (size_t p = 0; p < PANEL_PROBES; p += LANES) {
            __m256 near =
                _mm256_cmp_ps(_mm256_loadu_ps(lines + p), _mm256_loadu_ps(limit + p), _CMP_LE_OQ);
            probes |= (uint32_t)_mm256_movemask_ps(near) << p;
        }
        hits[found] = (coarse_hit){(uint32_t)i, probes};
        found += probes != 0;
    }
    return found;
}

const coarse_kernels coarse_avx2 = {encode, estimate, lower, within};
