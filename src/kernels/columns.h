/* The passes that every large table takes. Every build gives the same sums, to the last bit. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_WEIGHTED_ROWS = 4 };

typedef struct weighted_rows {
    bool floats; /* or else doubles */
    size_t count;
    const void *values[MOST_WEIGHTED_ROWS];
    double weights[MOST_WEIGHTED_ROWS];
} weighted_rows;

typedef struct columns_kernels {
    /* Adds each row's weighted deviations from the origin, and their squares, in the rows' order.
     */
    void (*add_deviations)(const weighted_rows *rows, const double *origin, size_t width,
                           double *sums, double *squares);
    /* Whether any value is NaN, or larger in size than the bound. */
    bool (*doubles_exceed)(const double *values, size_t count, double bound);
    bool (*floats_exceed)(const float *values, size_t count, float bound);
} columns_kernels;
