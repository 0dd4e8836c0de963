#include "kernels/vector.h"

#include <immintrin.h>
#include <stdbool.h>

/* Four sums in flight hide the latency of the fused multiply-add. */
enum { LANES = 4, SUMS = 4 };

static inline __m256d add_terms(__m256d sum, const double *a, const double *b, bool distance)
{
    __m256d left = _mm256_loadu_pd(a), right = _mm256_loadu_pd(b);
    if (distance)
        left = right = _mm256_sub_pd(left, right);
    return _mm256_fmadd_pd(left, right, sum);
}

static inline double sum_terms(const double *a, const double *b, size_t count, bool distance)
{
    __m256d sums[SUMS] = {0};
    size_t i = 0;
    for (; i + SUMS * LANES <= count; i += SUMS * LANES)
        for (size_t s = 0; s < SUMS; s++)
            sums[s] = add_terms(sums[s], a + i + s * LANES, b + i + s * LANES, distance);
    for (; i + LANES <= count; i += LANES)
        sums[0] = add_terms(sums[0], a + i, b + i, distance);

    __m256d lanes = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    double sum = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    for (; i < count; i++)
        sum += distance ? (a[i] - b[i]) * (a[i] - b[i]) : a[i] * b[i];
    return sum;
}

static double dot(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, false);
}

static double squared_distance(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, true);
}

/* exp(x) = 2^k exp(r) with |r| <= log(2) / 2, by Taylor's series to the last digit. */
static inline __m256d exponential(__m256d x)
{
    static const double terms[] = {1. / 6227020800,
                                   1. / 479001600,
                                   1. / 39916800,
                                   1. / 3628800,
                                   1. / 362880,
                                   1. / 40320,
                                   1. / 5040,
                                   1. / 720,
                                   1. / 120,
                                   1. / 24,
                                   1. / 6,
                                   1. / 2,
                                   1,
                                   1};
    const double rounder = 0x1.8p52, log_two = 0x1.62e42fefa39efp-1;
    const double rest_of_log_two = 0x1.abc9e3b39803fp-56;
    const __m256d least = _mm256_set1_pd(-707);
    __m256d power = _mm256_max_pd(x, least);
    __m256d shifted = power * (1 / log_two) + rounder, k = shifted - rounder;
    __m256d r = _mm256_fnmadd_pd(k, _mm256_set1_pd(log_two), power) - k * rest_of_log_two;
    __m256d sum = _mm256_set1_pd(terms[0]);
#pragma GCC unroll 13
    for (size_t i = 1; i < sizeof terms / sizeof *terms; i++)
        sum = _mm256_fmadd_pd(sum, r, _mm256_set1_pd(terms[i]));
    __m256i exponent = _mm256_slli_epi64(_mm256_castpd_si256(shifted), 52);
    __m256d result = _mm256_castsi256_pd(_mm256_add_epi64(_mm256_castpd_si256(sum), exponent));
    return _mm256_and_pd(result, _mm256_cmp_pd(x, least, _CMP_GE_OQ));
}

static void exponentials(double *values, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        _mm256_storeu_pd(values + i, exponential(_mm256_loadu_pd(values + i)));
    for (; i < count; i++)
        values[i] = exponential(_mm256_set1_pd(values[i]))[0];
}

const vector_kernels vector_avx2 = {dot, squared_distance, exponentials};
