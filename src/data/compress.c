#include "data/compress.h"

#include "base/parallel.h"

#include <stdatomic.h>

typedef struct compressing {
    const fsp_data *dense;
    size_t limit, *counts; /* by row */
    atomic_size_t stored;
    sparse_arrays arrays;
} compressing;

static fsp_status count_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    compressing *job = shared;
    if (job->stored >= job->limit)
        return FSP_OK;
    size_t features = job->dense->features, total = 0;
    double *buffer;
    TRY_SCRATCH(run, buffer, features);
    for (size_t i = begin; i < end; i++) {
        const double *values = data_row(job->dense, i, buffer);
        double count = 0; /* as a double, the loop is vectorised on any processor */
#pragma omp simd reduction(+ : count)
        for (size_t j = 0; j < features; j++)
            count += values[j] != 0 ? 1.0 : 0.0;
        total += job->counts[i] = (size_t)count;
    }
    job->stored += total;
    return FSP_OK;
}

static fsp_status copy_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const compressing *job = shared;
    double *buffer, *stored = job->arrays.values;
    int32_t *columns = job->arrays.columns;
    TRY_SCRATCH(run, buffer, job->dense->features);
    for (size_t i = begin; i < end; i++) {
        const double *values = data_row(job->dense, i, buffer);
        int64_t place = job->arrays.row_starts[i], stop = job->arrays.row_starts[i + 1];
        for (int32_t j = 0; place < stop; j++) {
            columns[place] = j;
            stored[place] = values[j];
            place += values[j] != 0;
        }
    }
    return FSP_OK;
}

fsp_status data_compress(fsp_run *run, const fsp_data *data, size_t limit, const fsp_data **result)
{
    *result = data;
    if (data_is_sparse(data) || !limit)
        return FSP_OK;
    compressing job = {data, .limit = limit};
    TRY_SCRATCH(run, job.counts, data->rows);
    FSP_TRY(parallel_for(run, data->rows, grain_for(data->features), count_rows, &job));
    if (job.stored >= limit)
        return FSP_OK;

    fsp_data *sparse;
    TRY_SCRATCH(run, sparse, 1);
    *sparse = (fsp_data){.rows = data->rows, .features = data->features};
    fsp_status status = data_add_sparse(run, sparse, VALUES_REALS, job.stored, &job.arrays);
    arena_move(&run->scratch, &sparse->memory);
    FSP_TRY(status);
    for (size_t i = 0; i < data->rows; i++)
        job.arrays.row_starts[i + 1] = job.arrays.row_starts[i] + (int64_t)job.counts[i];
    *result = sparse;
    return parallel_for(run, data->rows, grain_for(data->features), copy_rows, &job);
}
