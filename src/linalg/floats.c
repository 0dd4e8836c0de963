#include "linalg/floats.h"

#include "linalg/linalg.h"

#include <cblas.h>

fsp_status floats_new(fsp_run *run, size_t rows, size_t columns, float_matrix *result)
{
    *result = floats_of(NULL, rows, columns);
    TRY_SCRATCH(run, result->values, rows * columns);
    return FSP_OK;
}

void floats_multiply(fsp_run *run, float scale, float_matrix a, float_matrix b, float keep,
                     float_matrix result)
{
    size_t inner = a.transposed ? a.rows : a.columns;
    blas_prepare(run, (double)result.rows * (double)result.columns * (double)inner / 2);
    cblas_sgemm(CblasRowMajor, a.transposed ? CblasTrans : CblasNoTrans,
                b.transposed ? CblasTrans : CblasNoTrans, (blasint)result.rows,
                (blasint)result.columns, (blasint)inner, scale, a.values,
                (blasint)max_size(a.stride, 1), b.values, (blasint)max_size(b.stride, 1), keep,
                result.values, (blasint)max_size(result.stride, 1));
}
