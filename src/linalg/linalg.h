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

static inline matrix transposed(matrix a)
{
    a.transposed = !a.transposed;
    return a;
}

/* Uninitialised, in the run's scratch. */
FSP_MUST_USE fsp_status matrix_new(fsp_run *run, size_t rows, size_t columns, matrix *result);

/* result = scale A B + keep result */
void matrix_multiply(fsp_run *run, double scale, matrix a, matrix b, double keep, matrix result);
/* result = (A - origin) B', where `origin` is taken from each row before the product, which keeps
 * the digits of data that lies far from 0. It may be NULL. Neither factor is transposed. */
FSP_MUST_USE fsp_status matrix_multiply_centred(fsp_run *run, matrix a, const double *origin,
                                                matrix b, matrix result);
/* result = A A' + keep result, both triangles. Pass transposed(a) for A'A. */
void matrix_gram(fsp_run *run, matrix a, double keep, matrix result);
/* Its two steps, for a sum of many products. */
void matrix_gram_lower(fsp_run *run, matrix a, double keep, matrix result);
void mirror_lower_triangle(matrix a);

/* Overwrites the lower triangle of a symmetric A with L, where A = L L'. False if A is not
 * positive definite. */
FSP_MUST_USE bool cholesky_factor(fsp_run *run, matrix a);
/* Overwrites B, which has a column per right-hand side, with inverse(A) B. */
void cholesky_solve(fsp_run *run, matrix factor, matrix b);
/* Overwrites B, which has a row per right-hand side, with B inverse(A). */
void cholesky_solve_rows(fsp_run *run, matrix factor, matrix b);

/* Refuses a matrix too large for LAPACK, before time is spent on forming it. */
FSP_MUST_USE fsp_status check_decomposable(fsp_run *run, size_t size);
/* Overwrites a symmetric matrix with its eigenvectors, one per row, largest eigenvalue first. */
FSP_MUST_USE fsp_status symmetric_eigen(fsp_run *run, matrix a, double *eigenvalues);

/* For files in src/linalg: sets the threads of the next BLAS call, given its multiplications. */
void blas_prepare(const fsp_run *run, double multiplications);
/* For files in src/linalg: reverses LAPACK's order of eigenpairs. */
void put_largest_first(matrix vectors, double *eigenvalues);
