#include "data/moments.h"

#include "base/parallel.h"

void centre_row(const fsp_data *data, size_t row, const double *means, double *centred)
{
    const double *values = data_row(data, row, centred);
    for (size_t j = 0; j < data->features; j++)
        centred[j] = values[j] - means[j];
}

typedef struct centring {
    const fsp_data *data;
    const double *origin;
    matrix result;
    size_t grain;
} centring;

static fsp_status sum_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const centring *job = shared;
    size_t features = job->data->features;
    double *sums = matrix_row(job->result, begin / job->grain), *buffer;
    TRY_SCRATCH(run, buffer, features);
    for (size_t i = begin; i < end; i++) {
        const double *row = data_row(job->data, i, buffer);
        for (size_t j = 0; j < features; j++)
            sums[j] += row[j] - job->origin[j];
    }
    return FSP_OK;
}

fsp_status column_means(fsp_run *run, const fsp_data *data, double **means)
{
    enum { MOST_PARTS = 16 };
    size_t grain = max_size(max_size(grain_for(data->features), 16), data->rows / MOST_PARTS + 1);
    TRY_SCRATCH(run, *means, data->features);
    centring job = {data, data_row(data, 0, *means),
                    matrix_of(NULL, (data->rows + grain - 1) / grain, data->features), grain};
    arena mark = run->scratch;
    TRY_SCRATCH_ZEROS(run, job.result.values, job.result.rows * data->features);
    FSP_TRY(parallel_for(run, data->rows, grain, sum_rows, &job));
    for (size_t j = 0; j < data->features; j++) {
        double sum = 0;
        for (size_t part = 0; part < job.result.rows; part++)
            sum += matrix_row(job.result, part)[j];
        (*means)[j] = job.origin[j] + sum / (double)data->rows;
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status centre_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const centring *job = shared;
    for (size_t i = begin; i < end; i++)
        centre_row(job->data, i, job->origin, matrix_row(job->result, i));
    return FSP_OK;
}

fsp_status centred_matrix(fsp_run *run, const fsp_data *data, const double *means, matrix *centred)
{
    FSP_TRY(matrix_new(run, data->rows, data->features, centred));
    centring job = {.data = data, .origin = means, .result = *centred};
    return parallel_for(run, data->rows, grain_for(data->features), centre_rows, &job);
}
