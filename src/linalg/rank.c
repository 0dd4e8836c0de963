#include "linalg/rank.h"

#include "linalg/blas.h"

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
