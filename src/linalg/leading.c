/* Lanczos where a few pairs are wanted; otherwise, or where that does not settle, dense_eigen. */
#include "linalg/leading.h"

#include "base/parallel.h"
#include "linalg/lanczos.h"

typedef struct multiplying {
    matrix a;
    const double *block;
    double *sum;
} multiplying;

static fsp_status multiply_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const multiplying *job = shared;
    add_block_product(matrix_rows(job->a, begin, end - begin), job->block,
                      job->sum + begin * BLOCK_VECTORS);
    return FSP_OK;
}

static fsp_status multiply_matrix(fsp_run *run, const void *self, const double *block, double *sum)
{
    const size_t grain = 96;
    multiplying job = {*(const matrix *)self, block, sum};
    return parallel_for(run, job.a.rows, grain, multiply_rows, &job);
}

fsp_status leading_eigen(fsp_run *run, matrix a, eigen_request request, eigenpairs *pairs)
{
    FSP_TRY(check_decomposable(run, a.rows));
    symmetric_operator product = {a.rows, &a, multiply_matrix};
    FSP_TRY(lanczos_eigen(run, product, request, a.rows / 3, pairs));
    return pairs->values ? FSP_OK : dense_eigen(run, a, request, pairs);
}
