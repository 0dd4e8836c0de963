#include "linalg/triangles.h"

#include <cblas.h>
#include <lapacke.h>

static double entries(matrix a)
{
    return (double)a.rows * (double)a.rows / 2;
}

void lower_solve(fsp_run *run, matrix lower, matrix b)
{
    blas_prepare(run, entries(lower) * (double)b.columns);
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (blasint)b.rows,
                (blasint)b.columns, 1, lower.values, (blasint)lower.stride, b.values,
                (blasint)b.stride);
}

/* It cannot fail: a Cholesky factor has a positive diagonal. */
void lower_invert_factored(fsp_run *run, matrix factor)
{
    blas_prepare(run, entries(factor) * (double)factor.rows / 2);
    LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', (lapack_int)factor.rows, factor.values,
                        (lapack_int)max_size(factor.stride, 1));
}

void lower_symmetric_times(fsp_run *run, matrix a, const double *x, double *result)
{
    blas_prepare(run, 2 * entries(a));
    cblas_dsymv(CblasRowMajor, CblasLower, (blasint)a.rows, 1, a.values, (blasint)a.stride, x, 1, 0,
                result, 1);
}
