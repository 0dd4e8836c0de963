/* Lanczos where a few pairs are wanted. Otherwise, or where that does not settle, the matrix is
 * reduced to a tridiagonal one, and only the wanted eigenvectors of that are carried back. */
#include "linalg/leading.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/lanczos.h"

#include <lapacke.h>
#include <math.h>

size_t eigen_request_count(eigen_request request, const double *values, size_t available)
{
    size_t count = 0;
    for (double sum = 0; count < available && (count < request.count || sum < request.sum);)
        sum += values[count++];
    return count;
}

static fsp_status tridiagonal_eigen(fsp_run *run, matrix a, eigen_request request,
                                    eigenpairs *pairs)
{
    lapack_int size = (lapack_int)a.rows, stride = (lapack_int)a.stride, *integer_work;
    lapack_int reals = 8192 + 64 * size + size * size, integers = 3 + 5 * size;
    double *beside_diagonal, *reflections, *real_work;
    matrix all;
    FSP_TRY(memory_check(run, sizeof(double) * pow(size, 2), SMALLER_DATA_REMEDY));
    TRY_SCRATCH(run, pairs->values, a.rows);
    FSP_TRY(matrix_new(run, a.rows, a.rows, &all));
    arena mark = run->scratch;
    TRY_SCRATCH(run, beside_diagonal, a.rows);
    TRY_SCRATCH(run, reflections, a.rows);
    TRY_SCRATCH(run, real_work, reals);
    TRY_SCRATCH(run, integer_work, integers);

    blas_prepare(run, pow(size, 3) / 16);
    LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', size, a.values, stride, pairs->values,
                        beside_diagonal, reflections, real_work, reals);
    if (LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', size, pairs->values, beside_diagonal, all.values,
                            size, real_work, reals, integer_work, integers))
        return run_fail(run, FSP_ERROR_NUMERIC, "an eigendecomposition did not converge");
    put_largest_first(all, pairs->values);
    pairs->vectors = matrix_rows(all, 0, eigen_request_count(request, pairs->values, a.rows));
    LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'L', 'N', size, (lapack_int)pairs->vectors.rows,
                        a.values, stride, reflections, all.values, size, real_work, reals);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

typedef struct multiplying {
    matrix a;
    const double *panel;
    double *sum;
} multiplying;

static fsp_status multiply_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const multiplying *job = shared;
    panel_add_product(matrix_rows(job->a, begin, end - begin), job->panel,
                      job->sum + begin * PANEL);
    return FSP_OK;
}

static fsp_status multiply_matrix(fsp_run *run, const void *self, const double *panel, double *sum)
{
    const size_t grain = 96;
    multiplying job = {*(const matrix *)self, panel, sum};
    return parallel_for(run, job.a.rows, grain, multiply_rows, &job);
}

fsp_status leading_eigen(fsp_run *run, matrix a, eigen_request request, eigenpairs *pairs)
{
    FSP_TRY(check_decomposable(run, a.rows));
    symmetric_operator product = {a.rows, &a, multiply_matrix};
    FSP_TRY(lanczos_eigen(run, product, request, a.rows / 3, pairs));
    return pairs->values ? FSP_OK : tridiagonal_eigen(run, a, request, pairs);
}
