#include "methods/prepare/mapping.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <math.h>

typedef struct mapping {
    const fsp_data *input;
    row_mapper map;
    const void *shared;
    void *result;
} mapping;

/* `place` is that of the run's first value in the result. Floats pass through `buffer`. */
static inline void map_run(const mapping *job, size_t place, size_t count, double *buffer)
{
    const fsp_data *input = job->input;
    size_t first = data_row_start(input, 0) + place;
    double *mapped = buffer ? buffer : (double *)job->result + place;
    stored_row row = {count, input->columns ? input->columns + first : NULL,
                      data_values_from(input, first, count, mapped)};
    job->map(job->shared, row, mapped);
    for (size_t k = 0; buffer && k < count; k++)
        ((float *)job->result)[place + k] = (float)buffer[k];
}

static fsp_status map_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const mapping *job = shared;
    const fsp_data block = data_slice(job->input, begin, end - begin);
    double *buffer = NULL;
    if (block.floats)
        TRY_SCRATCH(run, buffer, data_longest_row(&block));
    for (size_t i = begin; i < end; i++) {
        size_t first = data_row_start(job->input, i);
        map_run(job, first - data_row_start(job->input, 0),
                data_row_start(job->input, i + 1) - first, buffer);
    }
    return FSP_OK;
}

/* Sparse values carry their columns, so runs need not end where the short rows do. */
static fsp_status map_places(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    enum { RUN = 1024 };
    const mapping *job = shared;
    double buffer[RUN];
    for (size_t place = begin; place < end; place += RUN)
        map_run(job, place, min_size(RUN, end - place), job->input->floats ? buffer : NULL);
    return FSP_OK;
}

static fsp_status add_result(fsp_run *run, mapping *job, fsp_data *output)
{
    value_type type = job->input->floats ? VALUES_FLOATS : VALUES_REALS;
    return data_add_like(run, job->input, type, output, &job->result);
}

fsp_status map_values(fsp_run *run, const fsp_data *input, row_mapper map, const void *shared,
                      fsp_data *output)
{
    mapping job = {input, map, shared, NULL};
    FSP_TRY(add_result(run, &job, output));
    /* Long pieces, or threads would wait on each other for the same fresh pages. */
    if (!data_is_sparse(input))
        return parallel_for(run, input->rows, 8 * grain_for(input->features), map_rows, &job);
    FSP_TRY(parallel_for(run, data_stored(input), 8 * grain_for(1), map_places, &job));
    double *fill;
    TRY_ALLOC(run, &output->memory, fill, input->features);
    for (size_t j = 0; j < input->features; j++)
        fill[j] = data_fill(input, j);
    map(shared, (stored_row){input->features, NULL, fill}, fill);
    for (size_t j = 0; j < input->features; j++) {
        if (input->floats)
            fill[j] = (float)fill[j]; /* as a stored 0 is rounded */
        if (fill[j] != 0)
            output->fill = fill;
    }
    return FSP_OK;
}

fsp_status scale_rows(fsp_run *run, const fsp_data *input, row_mapper map, const void *shared,
                      fsp_data *output)
{
    fsp_data rows;
    FSP_TRY(data_without_fill(run, input, &rows));
    mapping job = {&rows, map, shared, NULL};
    FSP_TRY(add_result(run, &job, output));
    size_t grain = grain_for(data_stored(&rows) / max_size(rows.rows, 1));
    return parallel_for(run, rows.rows, grain, map_rows, &job);
}

void scale_to_unit(const double *values, size_t count, double *result)
{
    double length = sqrt(kernels()->vector->dot(values, values, count));
    double factor = length > 0 ? 1 / length : 0;
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        result[k] = values[k] * factor;
}
