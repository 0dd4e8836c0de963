/* Products in single precision, on views like those of linalg.h. */
#pragma once

#include "base/run.h"

typedef struct float_matrix {
    float *values;
    size_t rows, columns, stride; /* as stored */
    bool transposed;              /* honoured by the inputs of the products */
} float_matrix;

static inline float_matrix floats_of(const float *values, size_t rows, size_t columns)
{
    return (float_matrix){(float *)values, rows, columns, columns, false};
}

static inline float *floats_row(float_matrix a, size_t row)
{
    return a.values + row * a.stride;
}

static inline float_matrix floats_rows(float_matrix a, size_t first, size_t count)
{
    return (float_matrix){floats_row(a, first), count, a.columns, a.stride, false};
}

static inline float_matrix floats_columns(float_matrix a, size_t first, size_t count)
{
    return (float_matrix){a.values + first, a.rows, count, a.stride, false};
}

static inline float_matrix floats_transposed(float_matrix a)
{
    a.transposed = !a.transposed;
    return a;
}

/* Uninitialised, in the run's scratch. */
FSP_MUST_USE fsp_status floats_new(fsp_run *run, size_t rows, size_t columns, float_matrix *result);

/* result = scale A B + keep result */
void floats_multiply(fsp_run *run, float scale, float_matrix a, float_matrix b, float keep,
                     float_matrix result);
/* sum += A x, on one thread. */
void floats_add_product(float_matrix a, const float *x, float *sum);
/* The lower triangle of result = A A'. */
void floats_gram_lower(fsp_run *run, float_matrix a, float_matrix result);
