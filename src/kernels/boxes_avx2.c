#include "kernels/boxes.h"

#include <float.h>
#include <immintrin.h>
#include <math.h>

enum { LANES = 4, VECTORS = BOXES / LANES };

static inline __m256i places_of(size_t vector)
{
    return _mm256_set_epi64x(3, 2, 1, 0) + (long long)(vector * LANES);
}

/* Whole vectors are stored, as the next load would wait for a single value. */
static inline void store_gaps(double *gaps, __m256d values, __m256i gone)
{
    _mm256_storeu_pd(gaps,
                     _mm256_blendv_pd(values, _mm256_set1_pd(INFINITY), _mm256_castsi256_pd(gone)));
}

static void measure(const double *probe, size_t features, const double *lower, const double *upper,
                    size_t count, double *gaps)
{
    __m256d sums[VECTORS] = {0};
    for (size_t j = 0; j < features; j++, lower += BOXES, upper += BOXES) {
        __m256d value = _mm256_set1_pd(probe[j]);
        for (size_t v = 0; v < VECTORS; v++) {
            __m256d nearest = _mm256_max_pd(value, _mm256_loadu_pd(lower + v * LANES));
            __m256d difference = value - _mm256_min_pd(nearest, _mm256_loadu_pd(upper + v * LANES));
            sums[v] = _mm256_fmadd_pd(difference, difference, sums[v]);
        }
    }
    for (size_t v = 0; v < VECTORS; v++) {
        __m256d gap = _mm256_max_pd(sums[v], _mm256_setzero_pd());
        store_gaps(gaps + v * LANES, _mm256_min_pd(gap, _mm256_set1_pd(DBL_MAX)),
                   places_of(v) >= (long long)count);
    }
}

static size_t take_least(double *gaps, double limit, double *least)
{
    __m256d values[VECTORS];
#pragma GCC unroll 4
    for (size_t v = 0; v < VECTORS; v++)
        values[v] = _mm256_loadu_pd(gaps + v * LANES);
    __m256d low =
        _mm256_min_pd(_mm256_min_pd(values[0], values[1]), _mm256_min_pd(values[2], values[3]));
    low = _mm256_min_pd(low, _mm256_permute2f128_pd(low, low, 1));
    low = _mm256_min_pd(low, _mm256_permute_pd(low, 5));
    *least = low[0];
    if (low[0] > (limit < DBL_MAX ? limit : DBL_MAX))
        return BOXES;
    unsigned hits = 0;
    for (size_t v = 0; v < VECTORS; v++)
        hits |= (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(values[v], low, _CMP_EQ_OQ))
                << v * LANES;
    long long place = __builtin_ctz(hits);
    for (size_t v = 0; v < VECTORS; v++)
        store_gaps(gaps + v * LANES, values[v], places_of(v) == place);
    return (size_t)place;
}

const box_kernels boxes_avx2 = {measure, take_least};
