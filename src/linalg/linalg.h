/* Dense linear algebra on row-major views. Only src/linalg calls BLAS and LAPACK, and each call
 * uses the run's threads. */
#pragma once

#include "base/run.h"

typedef struct matrix {
    double *values;
    size_t rows, columns, stride; /* as stored */
    bool transposed;              /* honoured by the inputs of the products */
} matrix;

/* A view does not track constness: only pass writable memory as an output. */
static inline matrix matrix_of(const double *values, size_t rows, size_t columns)
{
    return (matrix){(double *)values, rows, columns, columns, false};
}

static inline double *matrix_row(matrix a, size_t row)
{
    return a.values + row * a.stride;
}

static inline matrix matrix_rows(matrix a, size_t first, size_t count)
{
    return (matrix){matrix_row(a, first), count, a.columns, a.stride, false};
}

static inline matrix matrix_columns(matrix a, size_t first, size_t count)
{
    return (matrix){a.values + first, a.rows, count, a.stride, false};
}

/* A square block on the diagonal. */
static inline matrix matrix_corner(matrix a, size_t first, size_t size)
{
    return matrix_columns(matrix_rows(a, first, size), first, size);
}

static inline matrix transposed(matrix a)
{
    a.transposed = !a.transposed;
    return a;
}

/* Uninitialised, in the run's scratch. */
FSP_MUST_USE fsp_status matrix_new(fsp_run *run, size_t rows, size_t columns, matrix *result);

/* Writes the transpose of what `source` stores. */
void matrix_transpose(matrix source, matrix target);
/* The same into scratch. */
FSP_MUST_USE fsp_status matrix_new_transpose(fsp_run *run, matrix source, matrix *result);

/* result = scale A B + keep result */
void matrix_multiply(fsp_run *run, double scale, matrix a, matrix b, double keep, matrix result);
/* result = A A' + keep result, both triangles. Pass transposed(a) for A'A. */
void matrix_gram(fsp_run *run, matrix a, double keep, matrix result);
/* Its two steps, for a sum of many products. The first multiplies A A' by `scale`. */
void matrix_gram_lower(fsp_run *run, double scale, matrix a, double keep, matrix result);
void mirror_lower_triangle(matrix a);
