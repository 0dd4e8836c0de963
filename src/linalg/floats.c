#include "linalg/floats.h"

#include "linalg/blas.h"

fsp_status floats_new(fsp_run *run, size_t rows, size_t columns, float_matrix *result)
{
    *result = floats_of(NULL, rows, columns);
    TRY_SCRATCH(run, result->values, rows * columns);
    return FSP_OK;
}

typedef struct product {
    float scale, keep;
    float_matrix a, b, result;
} product;

static void multiply_strip(const void *shared, size_t first, size_t count)
{
    product part = *(const product *)shared;
    size_t inner = part.a.transposed ? part.a.rows : part.a.columns;
    if (part.result.rows > part.result.columns) {
        part.a.values += first * (part.a.transposed ? 1 : part.a.stride);
        part.result = floats_rows(part.result, first, count);
    } else {
        part.b.values += first * (part.b.transposed ? part.b.stride : 1);
        part.result = floats_columns(part.result, first, count);
    }
    /* For one row, sgemm would spend longer packing a large B than multiplying by it. */
    if (part.result.rows == 1 && inner * part.result.columns > 1 << 16) {
        cblas_sgemv(CblasRowMajor, BLAS_ORIENTATION(floats_transposed(part.b)),
                    (blasint)(part.b.transposed ? part.result.columns : inner),
                    (blasint)(part.b.transposed ? inner : part.result.columns), part.scale,
                    BLAS_VALUES(part.b), part.a.values,
                    part.a.transposed ? (blasint)part.a.stride : 1, part.keep, part.result.values,
                    1);
        return;
    }
    cblas_sgemm(CblasRowMajor, BLAS_ORIENTATION(part.a), BLAS_ORIENTATION(part.b),
                (blasint)part.result.rows, (blasint)part.result.columns, (blasint)inner, part.scale,
                BLAS_VALUES(part.a), BLAS_VALUES(part.b), part.keep, BLAS_VALUES(part.result));
}

void floats_multiply(fsp_run *run, float scale, float_matrix a, float_matrix b, float keep,
                     float_matrix result)
{
    size_t inner = a.transposed ? a.rows : a.columns;
    blas_in_strips(run, max_size(result.rows, result.columns),
                   min_size(result.rows, result.columns) * inner / 2, 1, multiply_strip,
                   &(product){scale, keep, a, b, result});
}

void floats_add_product(float_matrix a, const float *x, float *sum)
{
    cblas_sgemv(CblasRowMajor, BLAS_ORIENTATION(a), (blasint)a.rows, (blasint)a.columns, 1,
                BLAS_VALUES(a), x, 1, 1, sum, 1);
}

static float_matrix factor_rows(float_matrix a, size_t first, size_t count)
{
    return a.transposed ? floats_transposed(floats_columns(a, first, count))
                        : floats_rows(a, first, count);
}

/* A strip of the lower triangle is a rectangle and a small triangle. The longest go first. */
static void gram_strip(const void *shared, size_t from_end, size_t count)
{
    const product *job = shared;
    size_t first = job->result.rows - from_end - count;
    float_matrix a = factor_rows(job->a, first, count);
    float_matrix strip = floats_rows(job->result, first, count);
    float_matrix corner = floats_columns(strip, first, count);
    product rectangle = {1, 0, a, floats_transposed(factor_rows(job->a, 0, first)),
                         floats_columns(strip, 0, first)};
    if (first)
        multiply_strip(&rectangle, 0, max_size(first, count));
    cblas_ssyrk(CblasRowMajor, CblasLower, BLAS_ORIENTATION(a), (blasint)count,
                (blasint)(a.transposed ? a.rows : a.columns), 1, BLAS_VALUES(a), 0,
                BLAS_VALUES(corner));
}

void floats_gram_lower(fsp_run *run, float_matrix a, float_matrix result)
{
    blas_in_strips(run, result.rows, a.rows * a.columns / 4, TRIANGLE_STRIPS, gram_strip,
                   &(product){.a = a, .result = result});
}
