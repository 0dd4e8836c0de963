#include "linalg/linalg.h"

#include "kernels/kernels.h"

#include <cblas.h>
#include <lapacke.h>
#include <omp.h>
#include <string.h>

/* Past these sizes, BLAS is repaid for packing the factors. */
enum { THIN_ROWS = 96, THIN_GRAM = 160, THIN_GRAM_DEPTH = 512 };

const char *fsp_blas_description(void)
{
    return openblas_get_config();
}

void blas_prepare(const fsp_run *run, double multiplications)
{
    const double worth_threads = 1e6;
    int threads = multiplications < worth_threads ? 1 : run->threads;
    /* The pthread build has one count for the process, and would otherwise start its own threads
     * inside ours. The OpenMP build follows the calling thread's. */
    if (openblas_get_parallel() != OPENBLAS_THREAD)
        omp_set_num_threads(threads);
    else if (openblas_get_num_threads() != threads)
        openblas_set_num_threads(threads);
}

fsp_status matrix_new(fsp_run *run, size_t rows, size_t columns, matrix *result)
{
    *result = matrix_of(NULL, rows, columns);
    TRY_SCRATCH(run, result->values, rows * columns);
    return FSP_OK;
}

static enum CBLAS_TRANSPOSE orientation(matrix a)
{
    return a.transposed ? CblasTrans : CblasNoTrans;
}

static size_t inner_size(matrix left)
{
    return left.transposed ? left.rows : left.columns;
}

/* BLAS refuses a stride of 0 even for an empty matrix. */
static blasint stride_of(matrix a)
{
    return (blasint)max_size(a.stride, 1);
}

void matrix_multiply(fsp_run *run, double scale, matrix a, matrix b, double keep, matrix result)
{
    blas_prepare(run, (double)result.rows * (double)result.columns * (double)inner_size(a));
    cblas_dgemm(CblasRowMajor, orientation(a), orientation(b), (blasint)result.rows,
                (blasint)result.columns, (blasint)inner_size(a), scale, a.values, stride_of(a),
                b.values, stride_of(b), keep, result.values, stride_of(result));
}

static thin_matrix thin(matrix a)
{
    return (thin_matrix){a.values, a.rows, a.columns, a.stride};
}

fsp_status matrix_multiply_centred(fsp_run *run, matrix a, const double *origin, matrix b,
                                   matrix result)
{
    const thin_kernels *kernel = kernels()->thin;
    if (kernel->add_centred_product && b.rows > 0 && b.rows <= THIN_ROWS) {
        for (size_t i = 0; i < result.rows; i++)
            memset(matrix_row(result, i), 0, result.columns * sizeof(double));
        kernel->add_centred_product(thin(a), origin, thin(b), thin(result));
        return FSP_OK;
    }
    arena mark = run->scratch;
    matrix centred = a;
    if (origin)
        FSP_TRY(matrix_new(run, a.rows, a.columns, &centred));
    for (size_t i = 0; origin && i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            matrix_row(centred, i)[j] = matrix_row(a, i)[j] - origin[j];
    matrix_multiply(run, 1, centred, transposed(b), 0, result);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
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

static bool suits_thin_gram(matrix a)
{
    return kernels()->thin->add_gram && a.transposed && a.columns >= NARROWEST_GRAM &&
           a.columns <= THIN_GRAM && a.rows <= THIN_GRAM_DEPTH;
}

void matrix_gram_lower(fsp_run *run, matrix a, double keep, matrix result)
{
    if (suits_thin_gram(a)) {
        for (size_t i = 0; keep != 1 && i < result.rows; i++)
            for (size_t j = 0; j <= i; j++)
                matrix_row(result, i)[j] = keep == 0 ? 0 : keep * matrix_row(result, i)[j];
        kernels()->thin->add_gram(thin(a), thin(result));
        return;
    }
    blas_prepare(run, (double)result.rows * (double)result.rows * (double)inner_size(a) / 2);
    cblas_dsyrk(CblasRowMajor, CblasLower, orientation(a), (blasint)result.rows,
                (blasint)inner_size(a), 1, a.values, stride_of(a), keep, result.values,
                stride_of(result));
}

void matrix_gram(fsp_run *run, matrix a, double keep, matrix result)
{
    matrix_gram_lower(run, a, keep, result);
    mirror_lower_triangle(result);
}

static double cube(size_t size)
{
    return (double)size * (double)size * (double)size;
}

/* LAPACK is column-major, so its upper triangle is our lower one and its columns are our rows. */
bool cholesky_factor(fsp_run *run, matrix a)
{
    blas_prepare(run, cube(a.rows) / 6);
    return !LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (lapack_int)a.rows, a.values, stride_of(a));
}

static void solve_triangles(fsp_run *run, matrix factor, enum CBLAS_SIDE side, matrix b)
{
    blas_prepare(run, (double)factor.rows * (double)b.rows * (double)b.columns);
    const enum CBLAS_TRANSPOSE passes[] = {CblasNoTrans, CblasTrans};
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++)
        cblas_dtrsm(CblasRowMajor, side, CblasLower, passes[pass ^ (side == CblasRight)],
                    CblasNonUnit, (blasint)b.rows, (blasint)b.columns, 1, factor.values,
                    stride_of(factor), b.values, stride_of(b));
}

void cholesky_solve(fsp_run *run, matrix factor, matrix b)
{
    solve_triangles(run, factor, CblasLeft, b);
}

void cholesky_solve_rows(fsp_run *run, matrix factor, matrix b)
{
    solve_triangles(run, factor, CblasRight, b);
}

void put_largest_first(matrix vectors, double *eigenvalues)
{
    for (size_t i = 0; i < vectors.rows / 2; i++) {
        size_t other = vectors.rows - 1 - i;
        cblas_dswap(1, eigenvalues + i, 1, eigenvalues + other, 1);
        cblas_dswap((blasint)vectors.columns, matrix_row(vectors, i), 1, matrix_row(vectors, other),
                    1);
    }
}

fsp_status check_decomposable(fsp_run *run, size_t size)
{
    const size_t largest_size = 32000; /* LAPACK counts its workspace in 32 bits */
    if (size > largest_size)
        return run_fail(run, FSP_ERROR_DATA,
                        "cannot decompose a matrix of size %zu (at most %zu); use fewer samples "
                        "or select features first",
                        size, largest_size);
    return FSP_OK;
}

fsp_status symmetric_eigen(fsp_run *run, matrix a, double *eigenvalues)
{
    FSP_TRY(check_decomposable(run, a.rows));
    size_t reals = 1 + 64 * a.rows + 2 * a.rows * a.rows, integers = 3 + 5 * a.rows;
    arena mark = run->scratch;
    double *real_work;
    lapack_int *integer_work;
    TRY_SCRATCH(run, real_work, reals);
    TRY_SCRATCH(run, integer_work, integers);
    blas_prepare(run, cube(a.rows) / 16);
    lapack_int failure = LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', (lapack_int)a.rows,
                                             a.values, stride_of(a), eigenvalues, real_work,
                                             (lapack_int)reals, integer_work, (lapack_int)integers);
    arena_rewind(&run->scratch, mark);
    if (failure)
        return run_fail(run, FSP_ERROR_NUMERIC, "an eigendecomposition did not converge");
    put_largest_first(a, eigenvalues);
    return FSP_OK;
}
