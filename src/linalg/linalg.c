#include "linalg/linalg.h"

#include "linalg/blas.h"

fsp_status matrix_new(fsp_run *run, size_t rows, size_t columns, matrix *result)
{
    *result = matrix_of(NULL, rows, columns);
    TRY_SCRATCH(run, result->values, rows * columns);
    return FSP_OK;
}

void matrix_transpose(matrix source, matrix target)
{
    enum { TILE = 64 };
    for (size_t top = 0; top < source.rows; top += TILE)
        for (size_t j = 0; j < source.columns; j++)
            for (size_t i = top; i < min_size(top + TILE, source.rows); i++)
                matrix_row(target, j)[i] = matrix_row(source, i)[j];
}

fsp_status matrix_new_transpose(fsp_run *run, matrix source, matrix *result)
{
    FSP_TRY(matrix_new(run, source.columns, source.rows, result));
    matrix_transpose(source, *result);
    return FSP_OK;
}

static size_t inner_size(matrix left)
{
    return left.transposed ? left.rows : left.columns;
}

/* Rows of a factor as it enters a product, transposed or not. */
static matrix factor_rows(matrix a, size_t first, size_t count)
{
    return a.transposed ? transposed(matrix_columns(a, first, count))
                        : matrix_rows(a, first, count);
}

typedef struct product {
    double scale, keep;
    matrix a, b, result;
} product;

static void multiply(double scale, matrix a, matrix b, double keep, matrix result)
{
    /* For one column, dgemm would spend longer packing A than multiplying by it. */
    if (result.columns == 1 && inner_size(a) > 0) {
        cblas_dgemv(CblasRowMajor, BLAS_ORIENTATION(a), (blasint)a.rows, (blasint)a.columns, scale,
                    BLAS_VALUES(a), b.values, b.transposed ? 1 : (blasint)b.stride, keep,
                    BLAS_VALUES(result));
        return;
    }
    cblas_dgemm(CblasRowMajor, BLAS_ORIENTATION(a), BLAS_ORIENTATION(b), (blasint)result.rows,
                (blasint)result.columns, (blasint)inner_size(a), scale, BLAS_VALUES(a),
                BLAS_VALUES(b), keep, BLAS_VALUES(result));
}

static void multiply_rows(const void *shared, size_t first, size_t count)
{
    const product *job = shared;
    multiply(job->scale, factor_rows(job->a, first, count), job->b, job->keep,
             matrix_rows(job->result, first, count));
}

static void multiply_columns(const void *shared, size_t first, size_t count)
{
    const product *job = shared;
    multiply(job->scale, job->a, transposed(factor_rows(transposed(job->b), first, count)),
             job->keep, matrix_columns(job->result, first, count));
}

void matrix_multiply(fsp_run *run, double scale, matrix a, matrix b, double keep, matrix result)
{
    blas_in_strips(run, max_size(result.rows, result.columns),
                   min_size(result.rows, result.columns) * inner_size(a), 1,
                   result.rows > result.columns ? multiply_rows : multiply_columns,
                   &(product){scale, keep, a, b, result});
}

void mirror_lower_triangle(matrix a)
{
    enum { TILE = 32 };
    for (size_t top = 0; top < a.rows; top += TILE)
        for (size_t left = 0; left <= top; left += TILE)
            for (size_t i = top; i < min_size(top + TILE, a.rows); i++)
                for (size_t j = left; j < min_size(left + TILE, i); j++)
                    matrix_row(a, j)[i] = matrix_row(a, i)[j];
}

/* A strip of the lower triangle is a rectangle and a small triangle. The longest go first. */
static void gram_rows(const void *shared, size_t from_end, size_t count)
{
    const product *job = shared;
    size_t first = job->result.rows - from_end - count;
    matrix a = factor_rows(job->a, first, count), strip = matrix_rows(job->result, first, count);
    matrix corner = matrix_columns(strip, first, count);
    multiply(job->scale, a, transposed(factor_rows(job->a, 0, first)), job->keep,
             matrix_columns(strip, 0, first));
    cblas_dsyrk(CblasRowMajor, CblasLower, BLAS_ORIENTATION(a), (blasint)count,
                (blasint)inner_size(a), job->scale, BLAS_VALUES(a), job->keep, BLAS_VALUES(corner));
}

void matrix_gram_lower(fsp_run *run, double scale, matrix a, double keep, matrix result)
{
    blas_in_strips(run, result.rows, result.rows * inner_size(a) / 2, TRIANGLE_STRIPS, gram_rows,
                   &(product){.scale = scale, .keep = keep, .a = a, .result = result});
}

void matrix_gram(fsp_run *run, matrix a, double keep, matrix result)
{
    matrix_gram_lower(run, 1, a, keep, result);
    mirror_lower_triangle(result);
}
