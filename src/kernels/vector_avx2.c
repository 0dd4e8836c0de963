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

const vector_kernels vector_avx2 = {dot, squared_distance};
