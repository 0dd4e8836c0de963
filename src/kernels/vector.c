#include "kernels/vector.h"

#include <math.h>

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double squared_distance(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static void exponentials(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = exp(values[i]);
}

const vector_kernels vector_portable = {dot, squared_distance, exponentials};
