#include "kernels/neural.h"

#include <immintrin.h>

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

const neural_kernels neural_avx2 = {scale_values, adam};
