/* The loops of a neural network. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ADAM_MEAN_DECAY 0.9F
#define ADAM_SQUARE_DECAY 0.999F
#define ADAM_EPSILON 1e-8F
/* Smaller gradients and means count as 0, and no mean square is below its square. Beside epsilon
 * they move nothing, and they would decay into denormal numbers, which are very slow. */
#define ADAM_NEGLIGIBLE 1e-16F
/* Keeps the sums of a probe finite, however far it lies from the training data. */
#define LARGEST_INPUT 1e9F

typedef struct adam_arrays {
    float *values, *gradient;
    float *mean, *square; /* running means of the gradient and of its square */
} adam_arrays;

enum { NARROWEST_PRODUCT = 8 };

/* C = A B, or C += A B. Entry (i, k) of A is a[i * row_step + k * inner_step]. */
typedef struct float_product {
    const float *a, *b;
    float *c;
    size_t rows, inner, columns; /* none is 0, and columns is at least the narrowest */
    size_t row_step, inner_step, b_stride, c_stride;
    bool adds;
    /* Optional: as many rows and columns of doubles as A has, to fetch into the cache meanwhile. */
    const double *ahead;
    size_t ahead_stride;
} float_product;

typedef struct neural_kernels {
    /* Reads A in place, where BLAS would spend a quarter of its time packing it. NULL in the
     * portable version, which could not beat BLAS. */
    void (*multiply)(float_product product);
    /* result = (values - mean) scale, within the largest input */
    void (*scale)(const double *values, const double *mean, const double *scale, size_t count,
                  float *result);
    /* Moves the running means towards gradient + penalty values, and then
     * values -= rate mean / (sqrt(square) + epsilon). */
    void (*adam)(adam_arrays arrays, size_t begin, size_t end, float penalty, float rate);
} neural_kernels;

extern const neural_kernels neural_portable, neural_avx2;
