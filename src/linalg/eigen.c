/* Reflections I - t v v' reduce the matrix to a tridiagonal one, whose eigenvectors LAPACK finds
 * and the same reflections carry back. The reduction (Dongarra, Sorensen and Hammarling, 1989) is
 * most of the work, and is done here so that it uses the run's threads and can be cancelled. It
 * leaves each v in the row that it cleared, which is where LAPACK expects it. */
#include "linalg/eigen.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/blas.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 32, CARRIED_TOGETHER = 256 };

size_t eigen_request_count(eigen_request request, const double *values, size_t available)
{
    size_t count = 0;
    for (double sum = 0; count < available && (count < request.count || sum < request.sum);)
        sum += values[count++];
    return count;
}

fsp_status check_decomposable(fsp_run *run, size_t size)
{
    if (size > LIMIT_DECOMPOSITION)
        return run_fail(run, FSP_ERROR_DATA,
                        "cannot decompose a matrix of size %zu (at most %u); use fewer samples "
                        "or select features first",
                        size, LIMIT_DECOMPOSITION);
    return FSP_OK;
}

/* A reflection takes v w' + w v' from the matrix. Those of a block are put off, and taken in one
 * product. */
typedef struct reduction {
    matrix a, v, w; /* v and w have a row for each reflection that is put off */
    double *diagonal, *beside_diagonal, *scales;
    matrix vectors;
} reduction;

/* target -= (V'x + W'y), over its first `length` entries. */
static void subtract_pending(const reduction *job, const double *x, const double *y, size_t step,
                             size_t length, double *target)
{
    cblas_dgemv(CblasRowMajor, CblasTrans, (blasint)job->v.rows, (blasint)length, -1,
                BLAS_VALUES(job->v), x, (blasint)step, 1, target, 1);
    cblas_dgemv(CblasRowMajor, CblasTrans, (blasint)job->w.rows, (blasint)length, -1,
                BLAS_VALUES(job->w), y, (blasint)step, 1, target, 1);
}

static fsp_status clear_row(fsp_run *run, reduction *job, size_t row)
{
    double *v = matrix_row(job->a, row), *w = matrix_row(job->w, job->w.rows);
    subtract_pending(job, job->w.values + row, job->v.values + row, job->v.stride, row + 1, v);
    job->diagonal[row] = v[row];
    if (row == 0)
        return FSP_OK;
    const blasint length = (blasint)row, one = 1;
    double *scale = job->scales + row - 1, along_v[BLOCK], along_w[BLOCK];
    LAPACK_dlarfg(&length, v + row - 1, v, &one, scale);
    job->beside_diagonal[row - 1] = v[row - 1];
    v[row - 1] = 1;

    FSP_TRY(lower_symmetric_times(run, matrix_corner(job->a, 0, row), v, w));
    for (size_t k = 0; k < job->v.rows; k++) {
        along_v[k] = cblas_ddot(length, matrix_row(job->v, k), 1, v, 1);
        along_w[k] = cblas_ddot(length, matrix_row(job->w, k), 1, v, 1);
    }
    subtract_pending(job, along_w, along_v, 1, row, w);
    cblas_dscal(length, *scale, w, 1);
    cblas_daxpy(length, -*scale / 2 * cblas_ddot(length, w, 1, v, 1), v, 1, w, 1);
    memcpy(matrix_row(job->v, job->v.rows), v, row * sizeof *v);
    job->w.rows = ++job->v.rows;
    return FSP_OK;
}

static fsp_status tridiagonalise(fsp_run *run, reduction *job)
{
    FSP_TRY(matrix_new(run, BLOCK, job->a.rows, &job->v));
    FSP_TRY(matrix_new(run, BLOCK, job->a.rows, &job->w));
    for (size_t left = job->a.rows; left > 0;) {
        FSP_TRY(run_poll(run));
        job->v.rows = job->w.rows = 0;
        while (left > 0 && job->v.rows < BLOCK)
            FSP_TRY(clear_row(run, job, --left));
        lower_subtract_pairs(run, job->v, job->w, matrix_corner(job->a, 0, left));
    }
    return FSP_OK;
}

static fsp_status decompose_tridiagonal(fsp_run *run, const reduction *job, matrix all)
{
    blasint size = (blasint)all.rows, failure, *integer_work;
    blasint reals = 1 + 4 * size + size * size, integers = 3 + 5 * size;
    double *real_work;
    TRY_SCRATCH(run, real_work, reals);
    TRY_SCRATCH(run, integer_work, integers);
    LAPACK_dstedc("I", &size, job->diagonal, job->beside_diagonal, all.values, &size, real_work,
                  &reals, integer_work, &integers, &failure);
    if (failure)
        return run_fail(run, FSP_ERROR_NUMERIC, "an eigendecomposition did not converge");
    for (size_t i = 0, other = all.rows - 1; i < other; i++, other--) { /* the largest first */
        cblas_dswap(1, job->diagonal + i, 1, job->diagonal + other, 1);
        cblas_dswap(size, matrix_row(all, i), 1, matrix_row(all, other), 1);
    }
    return FSP_OK;
}

static fsp_status carry_back(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const reduction *job = shared;
    blasint size = (blasint)job->a.rows, stride = (blasint)job->a.stride, failure;
    blasint count = (blasint)(end - begin), reals = 8192 + 64 * count;
    double *work;
    TRY_SCRATCH(run, work, reals);
    LAPACK_dormtr("L", "U", "N", &size, &count, job->a.values, &stride, job->scales,
                  matrix_row(job->vectors, begin), &size, work, &reals, &failure);
    return run_poll(run);
}

fsp_status dense_eigen(fsp_run *run, matrix a, eigen_request request, eigenpairs *pairs)
{
    FSP_TRY(check_decomposable(run, a.rows));
    FSP_TRY(memory_check(run, sizeof(double) * pow((double)a.rows, 2), SMALLER_DATA_REMEDY));
    TRY_SCRATCH(run, pairs->values, a.rows);
    FSP_TRY(matrix_new(run, a.rows, a.rows, &pairs->vectors));
    if (a.rows == 0)
        return FSP_OK;
    arena mark = run->scratch;
    reduction job = {.a = a, .diagonal = pairs->values};
    TRY_SCRATCH(run, job.beside_diagonal, a.rows);
    TRY_SCRATCH(run, job.scales, a.rows);
    FSP_TRY(tridiagonalise(run, &job));
    FSP_TRY(decompose_tridiagonal(run, &job, pairs->vectors));
    pairs->vectors.rows = eigen_request_count(request, pairs->values, a.rows);
    job.vectors = pairs->vectors;
    size_t grain = min_size(job.vectors.rows / (size_t)run->threads + 1, CARRIED_TOGETHER);
    FSP_TRY(parallel_for(run, job.vectors.rows, grain, carry_back, &job));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status symmetric_eigen(fsp_run *run, matrix a, double *eigenvalues)
{
    arena mark = run->scratch;
    eigenpairs all;
    FSP_TRY(dense_eigen(run, a, (eigen_request){.count = a.rows}, &all));
    for (size_t i = 0; i < a.rows; i++) {
        eigenvalues[i] = all.values[i];
        memcpy(matrix_row(a, i), matrix_row(all.vectors, i), a.rows * sizeof(double));
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status semidefinite_rank(fsp_run *run, matrix a, double negligible, size_t *rank)
{
    arena mark = run->scratch;
    double *factor, *work;
    blasint size = (blasint)a.rows, stride = (blasint)a.stride, *pivots, steps = 0, deficient;
    TRY_COPY(run, &run->scratch, factor, a.values, a.rows * a.stride);
    TRY_SCRATCH(run, work, 2 * a.rows);
    TRY_SCRATCH(run, pivots, a.rows);
    LAPACK_dpstrf("L", &size, factor, &stride, pivots, &steps, &negligible, work, &deficient);
    arena_rewind(&run->scratch, mark);
    *rank = (size_t)steps;
    return FSP_OK;
}
