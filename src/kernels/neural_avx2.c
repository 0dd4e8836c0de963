#include "kernels/neural.h"

#include <immintrin.h>

/* A strip is up to 3 vectors of B's columns, and a tile is as many rows of it as have 12 sums. A
 * last row or vector that would stick out is moved back to overlap the one before. */
enum { LANES = 8, WIDEST = 3, TALLEST = 6, DEPTH = 256 };

static size_t at_most(size_t value, size_t bound)
{
    return value < bound ? value : bound;
}

static inline __attribute__((always_inline)) void
multiply_tile(const float_product *p, const __m256 *strip, const size_t *columns, size_t top,
              size_t height, size_t width, const double *ahead)
{
    const float *a[TALLEST];
    float *c[TALLEST];
    __m256 sums[TALLEST][WIDEST];
#pragma GCC unroll 6
    for (size_t i = 0; i < height; i++) {
        a[i] = p->a + at_most(top + i, p->rows - 1) * p->row_step;
        c[i] = p->c + at_most(top + i, p->rows - 1) * p->c_stride;
#pragma GCC unroll 3
        for (size_t j = 0; j < width; j++)
            sums[i][j] = p->adds ? _mm256_loadu_ps(c[i] + columns[j]) : _mm256_setzero_ps();
    }
#pragma GCC unroll 2
    for (size_t k = 0; k < p->inner; k++) {
        if (ahead)
            __builtin_prefetch(ahead + k, 0, 2);
#pragma GCC unroll 6
        for (size_t i = 0; i < height; i++) {
            __m256 entry = _mm256_set1_ps(a[i][k * p->inner_step]);
#pragma GCC unroll 3
            for (size_t j = 0; j < width; j++)
                sums[i][j] = _mm256_fmadd_ps(entry, strip[k * width + j], sums[i][j]);
        }
    }
#pragma GCC unroll 6
    for (size_t i = 0; i < height; i++) {
#pragma GCC unroll 3
        for (size_t j = 0; j < width; j++)
            _mm256_storeu_ps(c[i] + columns[j], sums[i][j]);
    }
}

static inline __attribute__((always_inline)) void multiply_strip(const float_product *p,
                                                                 size_t first_vector, size_t height,
                                                                 size_t width, size_t *fetched)
{
    __m256 strip[DEPTH * WIDEST];
    size_t columns[WIDEST];
    for (size_t j = 0; j < width; j++)
        columns[j] = at_most((first_vector + j) * LANES, p->columns - LANES);
    for (size_t k = 0; k < p->inner; k++)
        for (size_t j = 0; j < width; j++)
            strip[k * width + j] = _mm256_loadu_ps(p->b + k * p->b_stride + columns[j]);
    for (size_t top = 0; top < p->rows; top += height)
        if (p->ahead && *fetched < p->rows)
            multiply_tile(p, strip, columns, top, height, width,
                          p->ahead + (*fetched)++ * p->ahead_stride);
        else
            multiply_tile(p, strip, columns, top, height, width, NULL);
}

/* Vectors that overlap must share a strip, or their common columns would be added twice. */
static void multiply(float_product product)
{
    size_t vectors = (product.columns + LANES - 1) / LANES;
    for (size_t k = 0; k < product.inner; k += DEPTH) {
        float_product part = product;
        part.a += k * product.inner_step;
        part.b += k * product.b_stride;
        part.inner = at_most(product.inner - k, DEPTH);
        part.adds = product.adds || k > 0;
        part.ahead = product.ahead ? product.ahead + k : NULL;
        size_t done = 0, fetched = 0;
        for (; vectors - done == 3 || vectors - done > 4; done += 3)
            multiply_strip(&part, done, 4, 3, &fetched);
        for (; done < vectors; done += 2)
            multiply_strip(&part, done, 6, 2, &fetched);
    }
}

static void scale_values(const double *values, const double *mean, const double *scale,
                         size_t count, float *result)
{
    size_t j = 0;
    for (; j + 4 <= count; j += 4) {
        __m256d centred = _mm256_loadu_pd(values + j) - _mm256_loadu_pd(mean + j);
        __m128 value = _mm256_cvtpd_ps(centred * _mm256_loadu_pd(scale + j));
        value = _mm_min_ps(value, _mm_set1_ps(LARGEST_INPUT));
        _mm_storeu_ps(result + j, _mm_max_ps(value, _mm_set1_ps(-LARGEST_INPUT)));
    }
    neural_portable.scale(values + j, mean + j, scale + j, count - j, result + j);
}

static __m256 unless_negligible(__m256 value)
{
    __m256 size = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), value);
    return _mm256_and_ps(value, _mm256_cmp_ps(size, _mm256_set1_ps(ADAM_NEGLIGIBLE), _CMP_GE_OQ));
}

static void adam(adam_arrays arrays, size_t begin, size_t end, float penalty, float rate)
{
    const __m256 least_square = _mm256_set1_ps(ADAM_NEGLIGIBLE * ADAM_NEGLIGIBLE);
    size_t i = begin;
    for (; i + 8 <= end; i += 8) {
        __m256 value = _mm256_loadu_ps(arrays.values + i);
        __m256 slope = unless_negligible(_mm256_loadu_ps(arrays.gradient + i) + penalty * value);
        __m256 mean =
            ADAM_MEAN_DECAY * _mm256_loadu_ps(arrays.mean + i) + (1 - ADAM_MEAN_DECAY) * slope;
        __m256 square = ADAM_SQUARE_DECAY * _mm256_loadu_ps(arrays.square + i) +
                        (1 - ADAM_SQUARE_DECAY) * slope * slope;
        _mm256_storeu_ps(arrays.mean + i, unless_negligible(mean));
        _mm256_storeu_ps(arrays.square + i, _mm256_max_ps(square, least_square));
        _mm256_storeu_ps(arrays.values + i,
                         value - rate * mean / (_mm256_sqrt_ps(square) + ADAM_EPSILON));
    }
    neural_portable.adam(arrays, i, end, penalty, rate);
}

const neural_kernels neural_avx2 = {multiply, scale_values, adam};
