#include "data/values.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

static void set_values(fsp_data *data, value_type type, const void *values)
{
    data->reals = type == VALUES_REALS ? values : NULL;
    data->floats = type == VALUES_FLOATS ? values : NULL;
    data->bytes = type == VALUES_BYTES ? values : NULL;
    data->row_starts = NULL;
    data->columns = NULL;
    data->fill = NULL;
}

static fsp_status add_stored(fsp_run *run, fsp_data *data, value_type type, size_t count,
                             void **values)
{
    FSP_TRY(
        memory_check(run, (double)count * (double)value_size(type), "use fewer rows or features"));
    TRY_POINTER(*values, arena_alloc(run, &data->memory, count, value_size(type)));
    set_values(data, type, *values);
    return FSP_OK;
}

fsp_status data_add_values(fsp_run *run, fsp_data *data, value_type type, void **values)
{
    *values = type == VALUES_REALS    ? (void *)data->destination.reals
              : type == VALUES_FLOATS ? data->destination.floats
                                      : NULL;
    if (!*values)
        return add_stored(run, data, type, data->rows * data->features, values);
    set_values(data, type, *values);
    data->destination = (value_room){0};
    return FSP_OK;
}

fsp_status data_add_reals(fsp_run *run, fsp_data *data, double **values)
{
    void *added;
    FSP_TRY(data_add_values(run, data, VALUES_REALS, &added));
    *values = added;
    return FSP_OK;
}

fsp_status data_add_bytes(fsp_run *run, fsp_data *data, uint8_t **values)
{
    void *added;
    FSP_TRY(data_add_values(run, data, VALUES_BYTES, &added));
    *values = added;
    return FSP_OK;
}

fsp_status data_add_sparse(fsp_run *run, fsp_data *data, value_type type, size_t stored,
                           sparse_arrays *arrays)
{
    FSP_TRY(add_stored(run, data, type, stored, &arrays->values));
    TRY_ALLOC(run, &data->memory, arrays->row_starts, data->rows + 1);
    TRY_ALLOC(run, &data->memory, arrays->columns, stored);
    arrays->row_starts[0] = 0;
    data->row_starts = arrays->row_starts;
    data->columns = arrays->columns;
    return FSP_OK;
}

fsp_status data_add_like(fsp_run *run, const fsp_data *source, value_type type, fsp_data *data,
                         void **values)
{
    if (!data_is_sparse(source))
        return data_add_values(run, data, type, values);
    sparse_arrays arrays;
    FSP_TRY(data_add_sparse(run, data, type, data_stored(source), &arrays));
    for (size_t i = 1; i <= source->rows; i++)
        arrays.row_starts[i] = source->row_starts[i] - source->row_starts[0];
    memcpy(arrays.columns, source->columns + source->row_starts[0],
           data_stored(source) * sizeof *arrays.columns);
    *values = arrays.values;
    return FSP_OK;
}

fsp_status data_copy_values(fsp_run *run, const fsp_data *source, fsp_data *data)
{
    void *values;
    FSP_TRY(data_add_like(run, source, data_type(source), data, &values));
    memcpy(values, data_address_of(source, data_row_start(source, 0)),
           data_stored(source) * value_size(data_type(source)));
    if (source->fill)
        TRY_COPY(run, &data->memory, data->fill, source->fill, source->features);
    return FSP_OK;
}

void data_borrow_values(const fsp_data *source, fsp_data *data)
{
    set_values(data, data_type(source), data_address_of(source, 0));
    data->row_starts = source->row_starts;
    data->columns = source->columns;
    data->fill = source->fill;
}

const double *data_values_from(const fsp_data *data, size_t first, size_t count,
                               double *restrict buffer)
{
    if (data->reals)
        return data->reals + first;
    if (data->floats)
        for (size_t k = 0; k < count; k++)
            buffer[k] = data->floats[first + k];
    else
        for (size_t k = 0; k < count; k++)
            buffer[k] = data->bytes[first + k];
    return buffer;
}

stored_row data_stored_row(const fsp_data *data, size_t row, double *buffer)
{
    size_t first = data_row_start(data, row), count = data_row_start(data, row + 1) - first;
    return (stored_row){count, data->columns ? data->columns + first : NULL,
                        data_values_from(data, first, count, buffer)};
}

size_t data_place_of(const fsp_data *data, size_t row, size_t column)
{
    size_t low = data_row_start(data, row), high = data_row_start(data, row + 1);
    if (column == 0 || column >= data->features)
        return column == 0 ? low : high;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((size_t)data->columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t data_longest_row(const fsp_data *data)
{
    size_t longest = data_is_sparse(data) ? 0 : data->features;
    for (size_t i = 0; data_is_sparse(data) && i < data->rows; i++)
        longest = max_size(longest, (size_t)(data->row_starts[i + 1] - data->row_starts[i]));
    return longest;
}

const double *data_row(const fsp_data *data, size_t row, double *buffer)
{
    if (!data_is_sparse(data))
        return data_values_from(data, row * data->features, data->features, buffer);
    for (size_t j = 0; j < data->features; j++)
        buffer[j] = data_fill(data, j);
    for (size_t k = data_row_start(data, row); k < data_row_start(data, row + 1); k++)
        buffer[data->columns[k]] = data_value_at(data, k);
    return buffer;
}

typedef struct widening {
    const fsp_data *source;
    double *target;
} widening;

static fsp_status widen_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const widening *job = shared;
    for (size_t i = begin; i < end; i++)
        data_row(job->source, i, job->target + i * job->source->features);
    return FSP_OK;
}

fsp_status data_widen(fsp_run *run, const fsp_data *source, fsp_data *data)
{
    if (source->reals && !data_is_sparse(source)) {
        data_borrow_values(source, data);
        return FSP_OK;
    }
    widening job = {.source = source};
    FSP_TRY(data_add_reals(run, data, &job.target));
    return parallel_for(run, source->rows, grain_for(source->features), widen_rows, &job);
}

fsp_status data_reals(fsp_run *run, const fsp_data *data, const double **values)
{
    *values = data->reals;
    if (data->reals && !data_is_sparse(data))
        return FSP_OK;
    FSP_TRY(memory_check(
        run, (double)data->rows * (double)data->features * sizeof(double),
        data_is_sparse(data)
            ? "it takes only dense data, so put a selector before it, such as fisher_score(k=1000)"
            : "use fewer rows or features"));
    fsp_data dense = {.rows = data->rows, .features = data->features};
    fsp_status status = data_widen(run, data, &dense);
    arena_move(&run->scratch, &dense.memory);
    *values = dense.reals;
    return status;
}

fsp_status data_in_form(fsp_run *run, const fsp_data *data, unsigned takes, fsp_data *result)
{
    *result = data_slice(data, 0, data->rows);
    if (data_is_sparse(data) ? takes & TAKES_SPARSE : !data->floats || takes & TAKES_FLOATS)
        return FSP_OK;
    const double *values;
    FSP_TRY(data_reals(run, data, &values));
    set_values(result, VALUES_REALS, values);
    if (!data->levels)
        return FSP_OK;
    uint8_t *codes; /* which are always bytes */
    TRY_SCRATCH(run, codes, data->rows * data->features);
    for (size_t k = 0; k < data->rows * data->features; k++)
        codes[k] = (uint8_t)values[k];
    set_values(result, VALUES_BYTES, codes);
    return FSP_OK;
}
