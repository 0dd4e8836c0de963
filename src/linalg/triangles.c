/* Factorising and inverting halve the matrix until LAPACK is quick on the parts. The rest of the
 * work is then products and solves, which threads can share. */
#include "linalg/triangles.h"

#include "base/parallel.h"
#include "linalg/blas.h"

#include <string.h>

enum { SMALL_SIZE = 96, CACHED_ROWS = 16, LEAST_ENTRIES = 1 << 15 };

/* Overwrites B with scale op(L) B or scale B op(L), or the same with the inverse of op(L). */
typedef struct triangular_product {
    __typeof__(cblas_dtrsm) *routine;
    enum CBLAS_SIDE side;
    double scale;
    matrix lower, b;
} triangular_product;

static void apply_to_strip(const void *shared, size_t first, size_t count)
{
    const triangular_product *job = shared;
    matrix b = job->side == CblasLeft ? matrix_columns(job->b, first, count)
                                      : matrix_rows(job->b, first, count);
    job->routine(CblasRowMajor, job->side, CblasLower, BLAS_ORIENTATION(job->lower), CblasNonUnit,
                 (blasint)b.rows, (blasint)b.columns, job->scale, BLAS_VALUES(job->lower),
                 BLAS_VALUES(b));
}

static void apply(fsp_run *run, triangular_product job)
{
    blas_in_strips(run, job.side == CblasLeft ? job.b.columns : job.b.rows,
                   job.lower.rows * job.lower.rows / 2, 1, apply_to_strip, &job);
}

void lower_solve(fsp_run *run, matrix lower, matrix b)
{
    apply(run, (triangular_product){cblas_dtrsm, CblasLeft, 1, lower, b});
}

static void solve_rows(fsp_run *run, double scale, matrix lower, matrix b)
{
    apply(run, (triangular_product){cblas_dtrsm, CblasRight, scale, lower, b});
}

void lower_solve_rows(fsp_run *run, matrix lower, matrix b)
{
    solve_rows(run, 1, transposed(lower), b);
}

void lower_multiply_rows(fsp_run *run, matrix lower, matrix b)
{
    apply(run, (triangular_product){cblas_dtrmm, CblasRight, 1, transposed(lower), b});
}

void cholesky_solve(fsp_run *run, matrix factor, matrix b)
{
    lower_solve(run, factor, b);
    lower_solve(run, transposed(factor), b);
}

void cholesky_solve_rows(fsp_run *run, matrix factor, matrix b)
{
    lower_solve_rows(run, factor, b);
    solve_rows(run, 1, factor, b);
}

typedef struct halves {
    matrix top, below, bottom;
} halves;

static halves halve(matrix a)
{
    size_t half = a.rows / 16 * 8, rest = a.rows - half;
    return (halves){matrix_corner(a, 0, half), matrix_columns(matrix_rows(a, half, rest), 0, half),
                    matrix_corner(a, half, rest)};
}

bool cholesky_factor(fsp_run *run, matrix a)
{
    if (a.rows <= SMALL_SIZE) {
        blasint size = (blasint)a.rows, stride = (blasint)max_size(a.stride, 1), failure;
        LAPACK_dpotrf("U", &size, a.values, &stride, &failure);
        return !failure;
    }
    halves parts = halve(a);
    if (!cholesky_factor(run, parts.top))
        return false;
    solve_rows(run, 1, transposed(parts.top), parts.below);
    matrix_gram_lower(run, -1, parts.below, 1, parts.bottom);
    return cholesky_factor(run, parts.bottom);
}

/* It cannot fail: a Cholesky factor has a positive diagonal. */
void lower_invert(fsp_run *run, matrix lower)
{
    if (lower.rows <= SMALL_SIZE) {
        blasint size = (blasint)lower.rows, stride = (blasint)max_size(lower.stride, 1), failure;
        LAPACK_dtrtri("U", "N", &size, lower.values, &stride, &failure);
        return;
    }
    halves parts = halve(lower);
    lower_invert(run, parts.top);
    lower_invert(run, parts.bottom);
    apply(run, (triangular_product){cblas_dtrmm, CblasRight, -1, parts.top, parts.below});
    apply(run, (triangular_product){cblas_dtrmm, CblasLeft, 1, parts.bottom, parts.below});
}

/* Overwrites L with the lower triangle of L'L. */
static void square(fsp_run *run, matrix lower)
{
    if (lower.rows <= SMALL_SIZE) {
        blasint size = (blasint)lower.rows, stride = (blasint)max_size(lower.stride, 1), failure;
        LAPACK_dlauum("U", &size, lower.values, &stride, &failure);
        return;
    }
    halves parts = halve(lower);
    square(run, parts.top);
    matrix_gram_lower(run, 1, transposed(parts.below), 1, parts.top);
    apply(run,
          (triangular_product){cblas_dtrmm, CblasLeft, 1, transposed(parts.bottom), parts.below});
    square(run, parts.bottom);
}

void lower_invert_factored(fsp_run *run, matrix factor)
{
    lower_invert(run, factor);
    square(run, factor);
}

/* A band of rows also stands for the columns above it, so each part has a sum of its own. */
typedef struct symmetric_product {
    matrix a, sums;
    const double *x;
} symmetric_product;

static fsp_status multiply_bands(fsp_run *run, void *shared, size_t part, size_t end)
{
    (void)run, (void)end;
    const symmetric_product *job = shared;
    double *sum = memset(matrix_row(job->sums, part), 0, job->a.rows * sizeof *sum);
    for (size_t top = part * CACHED_ROWS; top < job->a.rows; top += job->sums.rows * CACHED_ROWS) {
        matrix band = matrix_rows(job->a, top, min_size(CACHED_ROWS, job->a.rows - top));
        matrix corner = matrix_columns(band, top, band.rows);
        blasint rows = (blasint)band.rows;
        cblas_dgemv(CblasRowMajor, CblasNoTrans, rows, (blasint)top, 1, BLAS_VALUES(band), job->x,
                    1, 1, sum + top, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, rows, (blasint)top, 1, BLAS_VALUES(band),
                    job->x + top, 1, 1, sum, 1);
        cblas_dsymv(CblasRowMajor, CblasLower, rows, 1, BLAS_VALUES(corner), job->x + top, 1, 1,
                    sum + top, 1);
    }
    return FSP_OK;
}

fsp_status lower_symmetric_times(fsp_run *run, matrix a, const double *x, double *result)
{
    size_t parts = min_size((size_t)run->threads, a.rows * a.rows / 2 / LEAST_ENTRIES);
    if (parts <= 1) {
        cblas_dsymv(CblasRowMajor, CblasLower, (blasint)a.rows, 1, BLAS_VALUES(a), x, 1, 0, result,
                    1);
        return FSP_OK;
    }
    arena mark = run->scratch;
    symmetric_product job = {.a = a, .x = x};
    FSP_TRY(matrix_new(run, parts, a.rows, &job.sums));
    FSP_TRY(parallel_for(run, parts, 1, multiply_bands, &job));
    memcpy(result, job.sums.values, a.rows * sizeof *result);
    for (size_t part = 1; part < parts; part++)
        cblas_daxpy((blasint)a.rows, 1, matrix_row(job.sums, part), 1, result, 1);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

typedef struct pair_product {
    matrix v, w, a;
} pair_product;

static void subtract_from_rows(const void *shared, size_t from_end, size_t count)
{
    const pair_product *job = shared;
    size_t first = job->a.rows - from_end - count;
    matrix strip = matrix_rows(job->a, first, count), corner = matrix_columns(strip, first, count);
    matrix v = matrix_columns(job->v, first, count), w = matrix_columns(job->w, first, count);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (blasint)count, (blasint)first,
                (blasint)v.rows, -1, BLAS_VALUES(v), BLAS_VALUES(job->w), 1, BLAS_VALUES(strip));
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (blasint)count, (blasint)first,
                (blasint)v.rows, -1, BLAS_VALUES(w), BLAS_VALUES(job->v), 1, BLAS_VALUES(strip));
    cblas_dsyr2k(CblasRowMajor, CblasLower, CblasTrans, (blasint)count, (blasint)v.rows, -1,
                 BLAS_VALUES(v), BLAS_VALUES(w), 1, BLAS_VALUES(corner));
}

void lower_subtract_pairs(fsp_run *run, matrix v, matrix w, matrix a)
{
    blas_in_strips(run, a.rows, a.rows * v.rows, TRIANGLE_STRIPS, subtract_from_rows,
                   &(pair_product){v, w, a});
}
