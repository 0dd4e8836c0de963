#include "linalg/rank.h"

#include <lapacke.h>
#include <math.h>

fsp_status semidefinite_rank(fsp_run *run, matrix a, double negligible, size_t *rank)
{
    arena mark = run->scratch;
    double *factor, *work;
    lapack_int *pivots, steps = 0;
    TRY_COPY(run, &run->scratch, factor, a.values, a.rows * a.stride);
    TRY_SCRATCH(run, work, 2 * a.rows);
    TRY_SCRATCH(run, pivots, a.rows);
    blas_prepare(run, pow((double)a.rows, 3) / 64);
    LAPACKE_dpstrf_work(LAPACK_COL_MAJOR, 'L', (lapack_int)a.rows, factor, (lapack_int)a.stride,
                        pivots, &steps, negligible, work);
    arena_rewind(&run->scratch, mark);
    *rank = (size_t)steps;
    return FSP_OK;
}
