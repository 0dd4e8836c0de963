#include "data/data.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

fsp_data data_reshaped(const fsp_data *source, data_form form)
{
    return (fsp_data){
        .rows = source->rows,
        .features = form.features,
        .width = form.width,
        .height = form.height,
        .levels = form.levels,
        .missing = source->missing,
        .labels = source->labels,
        .classes = source->classes,
        .weights = source->weights,
        .groups = source->groups,
        .embeddings = source->embeddings,
        .class_names = source->class_names,
        .row_names = source->row_names,
    };
}

#define ADVANCED(pointer, count) ((pointer) ? (pointer) + (count) : NULL)

fsp_data data_slice(const fsp_data *source, size_t first, size_t count)
{
    fsp_data slice = *source;
    slice.memory = (arena){0};
    slice.destination = NULL;
    slice.rows = count;
    slice.reals = ADVANCED(source->reals, first * source->features);
    slice.bytes = ADVANCED(source->bytes, first * source->features);
    slice.labels = ADVANCED(source->labels, first);
    slice.weights = ADVANCED(source->weights, first);
    slice.groups = ADVANCED(source->groups, first);
    slice.embeddings.values = ADVANCED(source->embeddings.values, first * source->embeddings.size);
    slice.attachment = NULL;
    slice.row_names = ADVANCED(source->row_names, first);
    return slice;
}

static fsp_status check_room_for_reals(fsp_run *run, const fsp_data *data)
{
    return memory_check(run, (double)(data->rows * data->features) * sizeof(double),
                        "use fewer rows or features");
}

fsp_status data_add_reals(fsp_run *run, fsp_data *data, double **values)
{
    *values = data->destination;
    data->destination = NULL;
    if (!*values) {
        FSP_TRY(check_room_for_reals(run, data));
        TRY_ALLOC(run, &data->memory, *values, data->rows * data->features);
    }
    data->reals = *values;
    data->bytes = NULL;
    return FSP_OK;
}

fsp_status data_add_bytes(fsp_run *run, fsp_data *data, uint8_t **values)
{
    TRY_ALLOC(run, &data->memory, *values, data->rows * data->features);
    data->bytes = *values;
    data->reals = NULL;
    return FSP_OK;
}

fsp_status data_copy_values(fsp_run *run, const fsp_data *source, fsp_data *data)
{
    size_t count = source->rows * source->features;
    if (source->reals)
        TRY_COPY(run, &data->memory, data->reals, source->reals, count);
    else
        TRY_COPY(run, &data->memory, data->bytes, source->bytes, count);
    return FSP_OK;
}

const double *data_row(const fsp_data *data, size_t row, double *buffer)
{
    size_t features = data->features;
    if (data->reals)
        return data->reals + row * features;
    const uint8_t *restrict bytes = data->bytes + row * features;
    for (size_t j = 0; j < features; j++)
        buffer[j] = bytes[j];
    return buffer;
}

typedef struct copying {
    const fsp_data *source;
    void *target;
    const int32_t *columns;
    size_t features;
} copying;

static fsp_status widen_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const copying *job = shared;
    for (size_t i = begin; i < end; i++)
        data_row(job->source, i, (double *)job->target + i * job->source->features);
    return FSP_OK;
}

fsp_status data_reals(fsp_run *run, const fsp_data *data, const double **values)
{
    *values = data->reals;
    if (data->reals)
        return FSP_OK;
    FSP_TRY(check_room_for_reals(run, data));
    TRY_SCRATCH(run, *values, data->rows * data->features);
    copying job = {.source = data, .target = (double *)*values};
    return parallel_for(run, data->rows, grain_for(data->features), widen_rows, &job);
}

/* The listed elements of an optional array, in scratch. */
static fsp_status take(fsp_run *run, const void *source, size_t size, const size_t *rows,
                       size_t count, void *pointer_to_set)
{
    char *taken = NULL;
    if (source) {
        FSP_TRY(run_locate(run,
                           memory_check(run, (double)(count * size), "use fewer rows or features"),
                           "copying the rows of a split"));
        TRY_SCRATCH(run, taken, count * size);
        for (size_t i = 0; i < count; i++)
            memcpy(taken + i * size, (const char *)source + rows[i] * size, size);
    }
    memcpy(pointer_to_set, &taken, sizeof taken);
    return FSP_OK;
}

fsp_status data_take_rows(fsp_run *run, const fsp_data *source, const size_t *rows, size_t count,
                          fsp_data *result)
{
    *result = data_slice(source, 0, count);
    size_t features = source->features;
    FSP_TRY(take(run, source->reals, features * sizeof(double), rows, count, &result->reals));
    FSP_TRY(take(run, source->bytes, features, rows, count, &result->bytes));
    FSP_TRY(take(run, source->labels, sizeof(int32_t), rows, count, &result->labels));
    FSP_TRY(take(run, source->weights, sizeof(double), rows, count, &result->weights));
    FSP_TRY(take(run, source->groups, sizeof(int32_t), rows, count, &result->groups));
    FSP_TRY(take(run, source->embeddings.values, source->embeddings.size * sizeof(float), rows,
                 count, &result->embeddings.values));
    return take(run, source->row_names, sizeof(char *), rows, count, &result->row_names);
}

static fsp_status gather_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const copying job = *(const copying *)shared;
    const double *reals = job.source->reals;
    const uint8_t *bytes = job.source->bytes;
    for (size_t i = begin; i < end; i++) {
        size_t from = i * job.source->features, to = i * job.features;
        if (reals)
            for (size_t j = 0; j < job.features; j++)
                ((double *)job.target)[to + j] = reals[from + job.columns[j]];
        else
            for (size_t j = 0; j < job.features; j++)
                ((uint8_t *)job.target)[to + j] = bytes[from + job.columns[j]];
    }
    return FSP_OK;
}

fsp_status data_gather_columns(fsp_run *run, const fsp_data *source, const int32_t *columns,
                               fsp_data *result)
{
    double *reals = NULL;
    uint8_t *bytes = NULL;
    FSP_TRY(source->reals ? data_add_reals(run, result, &reals)
                          : data_add_bytes(run, result, &bytes));
    copying job = {source, reals ? (void *)reals : bytes, columns, result->features};
    return parallel_for(run, source->rows, grain_for(result->features), gather_rows, &job);
}

fsp_status data_class_sizes(fsp_run *run, const fsp_data *data, size_t **sizes, size_t *present)
{
    TRY_SCRATCH_ZEROS(run, *sizes, data->classes);
    *present = 0;
    for (size_t i = 0; i < data->rows; i++)
        *present += (*sizes)[data->labels[i]]++ == 0;
    return FSP_OK;
}

size_t data_group_bound(const fsp_data *data)
{
    size_t bound = 0;
    for (size_t row = 0; row < data->rows; row++)
        bound = max_size(bound, data_group(data, row) + 1);
    return bound;
}
