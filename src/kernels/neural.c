#include "kernels/neural.h"

#include "kernels/simd.h"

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

INLINED float_vector unless_negligible(float_vector values)
{
    return (float_vector)((int32_vector)values & (max_floats(values, -values) >= ADAM_NEGLIGIBLE));
}

/* Steps the `count` parameters from `first`, which fit in a vector. */
INLINED void adam_lanes(adam_arrays arrays, size_t first, size_t count, float penalty, float rate)
{
    float_vector values = {0}, gradient = {0}, mean = {0}, square = {0}, root;
    size_t bytes = count * sizeof(float);
    memcpy(&values, arrays.values + first, bytes);
    memcpy(&gradient, arrays.gradient + first, bytes);
    memcpy(&mean, arrays.mean + first, bytes);
    memcpy(&square, arrays.square + first, bytes);

    float_vector slope = unless_negligible(gradient + penalty * values);
    mean = ADAM_MEAN_DECAY * mean + (1 - ADAM_MEAN_DECAY) * slope;
    square = ADAM_SQUARE_DECAY * square + (1 - ADAM_SQUARE_DECAY) * slope * slope;
    for (int i = 0; i < FLOAT_LANES; i++)
        root[i] = sqrtf(square[i]);
    values -= rate * mean / (root + ADAM_EPSILON);
    mean = unless_negligible(mean);
    square = max_floats(square, repeat_float(ADAM_NEGLIGIBLE * ADAM_NEGLIGIBLE));

    memcpy(arrays.values + first, &values, bytes);
    memcpy(arrays.mean + first, &mean, bytes);
    memcpy(arrays.square + first, &square, bytes);
}

static void adam(adam_arrays arrays, size_t begin, size_t end, float penalty, float rate)
{
    for (; begin + FLOAT_LANES <= end; begin += FLOAT_LANES)
        adam_lanes(arrays, begin, FLOAT_LANES, penalty, rate);
    adam_lanes(arrays, begin, end - begin, penalty, rate);
}

const neural_kernels BUILT(neural) = {scale_values, adam};
