#include "kernels/neural.h"

#include <math.h>

static void scale_values(const double *values, const double *mean, const double *scale,
                         size_t count, float *result)
{
#pragma omp simd
    for (size_t j = 0; j < count; j++) {
        float value = (float)((values[j] - mean[j]) * scale[j]);
        value = value < LARGEST_INPUT ? value : LARGEST_INPUT;
        result[j] = value > -LARGEST_INPUT ? value : -LARGEST_INPUT;
    }
}

static float unless_negligible(float value)
{
    return fabsf(value) >= ADAM_NEGLIGIBLE ? value : 0;
}

static void adam(adam_arrays arrays, size_t begin, size_t end, float penalty, float rate)
{
    const float least_square = ADAM_NEGLIGIBLE * ADAM_NEGLIGIBLE;
#pragma omp simd
    for (size_t i = begin; i < end; i++) {
        float slope = unless_negligible(arrays.gradient[i] + penalty * arrays.values[i]);
        float mean = ADAM_MEAN_DECAY * arrays.mean[i] + (1 - ADAM_MEAN_DECAY) * slope;
        float square =
            ADAM_SQUARE_DECAY * arrays.square[i] + (1 - ADAM_SQUARE_DECAY) * slope * slope;
        arrays.mean[i] = unless_negligible(mean);
        arrays.square[i] = square > least_square ? square : least_square;
        arrays.values[i] -= rate * mean / (sqrtf(square) + ADAM_EPSILON);
    }
}

const neural_kernels neural_portable = {NULL, scale_values, adam};
