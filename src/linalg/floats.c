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
