/* The loops of a neural network. Every build gives the same bits. */
#pragma once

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

typedef struct neural_kernels {
    /* result = (values - mean) scale, within the largest input */
    void (*scale)(const double *values, const double *mean, const double *scale, size_t count,
                  float *result);
    /* Moves the running means towards gradient + penalty values, and then
     * values -= rate mean / (sqrt(square) + epsilon). */
    void (*adam)(adam_arrays arrays, size_t begin, size_t end, float penalty, float rate);
} neural_kernels;
