/* Copies of some rows or columns of a data set, and its sparse values column by column. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "data/values.h"

#include <string.h>

/* The size is one of three, so each call is a single move. */
static inline void copy_value(void *target, size_t to, const void *source, size_t from,
                              value_type type)
{
    if (type == VALUES_REALS)
        ((double *)target)[to] = ((const double *)source)[from];
    else if (type == VALUES_FLOATS)
        ((float *)target)[to] = ((const float *)source)[from];
    else
        ((uint8_t *)target)[to] = ((const uint8_t *)source)[from];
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

static fsp_status take_sparse_rows(fsp_run *run, const fsp_data *source, const size_t *rows,
                                   fsp_data *result)
{
    size_t stored = 0, size = value_size(data_type(source));
    for (size_t i = 0; i < result->rows; i++)
        stored += data_row_start(source, rows[i] + 1) - data_row_start(source, rows[i]);
    sparse_arrays taken;
    fsp_status status = data_add_sparse(run, result, data_type(source), stored, &taken);
    arena_move(&run->scratch, &result->memory);
    FSP_TRY(status);
    for (size_t i = 0, to = 0; i < result->rows; i++) {
        size_t from = data_row_start(source, rows[i]),
               count = data_row_start(source, rows[i] + 1) - from;
        memcpy(taken.columns + to, source->columns + from, count * sizeof *taken.columns);
        memcpy((char *)taken.values + to * size, data_address_of(source, from), count * size);
        taken.row_starts[i + 1] = (int64_t)(to += count);
    }
    result->fill = source->fill;
    return FSP_OK;
}

fsp_status data_take_rows(fsp_run *run, const fsp_data *source, const size_t *rows, size_t count,
                          fsp_data *result)
{
    *result = data_slice(source, 0, count);
    size_t features = source->features;
    if (data_is_sparse(source)) {
        FSP_TRY(take_sparse_rows(run, source, rows, result));
    } else {
        FSP_TRY(take(run, source->reals, features * sizeof(double), rows, count, &result->reals));
        FSP_TRY(take(run, source->floats, features * sizeof(float), rows, count, &result->floats));
        FSP_TRY(take(run, source->bytes, features, rows, count, &result->bytes));
    }
    FSP_TRY(take(run, source->labels, sizeof(int32_t), rows, count, &result->labels));
    FSP_TRY(take(run, source->weights, sizeof(double), rows, count, &result->weights));
    FSP_TRY(take(run, source->groups, sizeof(int32_t), rows, count, &result->groups));
    FSP_TRY(take(run, source->embeddings.values, source->embeddings.size * sizeof(float), rows,
                 count, &result->embeddings.values));
    return take(run, source->row_names, sizeof(char *), rows, count, &result->row_names);
}

fsp_status data_by_columns(fsp_run *run, const fsp_data *data, fsp_data *result)
{
    *result = (fsp_data){.rows = data->features, .features = data->rows};
    sparse_arrays turned;
    value_type type = data_type(data);
    fsp_status status = data_add_sparse(run, result, type, data_stored(data), &turned);
    arena_move(&run->scratch, &result->memory);
    FSP_TRY(status);
    /* Each entry counts its column, then holds its next free place, and so ends at its end. */
    int64_t *ends = memset(turned.row_starts + 1, 0, data->features * sizeof *ends);
    for (size_t k = data_row_start(data, 0); k < data_row_start(data, data->rows); k++)
        ends[data->columns[k]]++;
    for (int64_t j = 0, start = 0; j < (int64_t)data->features; j++) {
        int64_t count = ends[j];
        ends[j] = start;
        start += count;
    }
    const void *values = data_address_of(data, 0);
    size_t last = data_row_start(data, data->rows) - 1, size = value_size(type);
    for (size_t i = 0; i < data->rows; i++)
        for (size_t k = data_row_start(data, i), end = data_row_start(data, i + 1); k < end; k++) {
            /* The places are scattered, so each write would otherwise wait for memory. */
            size_t soon = (size_t)ends[data->columns[min_size(k + 16, last)]];
            __builtin_prefetch(turned.columns + soon, 1);
            __builtin_prefetch((char *)turned.values + soon * size, 1);
            size_t place = (size_t)ends[data->columns[k]]++;
            turned.columns[place] = (int32_t)i;
            copy_value(turned.values, place, values, k, type);
        }
    return run_poll(run);
}

/* Keeps the listed columns, as they come, in rows whose columns may then be out of order. */
static fsp_status filter_columns(fsp_run *run, const fsp_data *source, const int32_t *columns,
                                 fsp_data *result)
{
    int32_t *places, *next; /* from 1: a source column's first place in the result, and its next */
    TRY_SCRATCH_ZEROS(run, places, source->features);
    TRY_SCRATCH(run, next, result->features + 1);
    for (size_t j = result->features; j > 0; j--) {
        next[j] = places[columns[j - 1]];
        places[columns[j - 1]] = (int32_t)j;
    }
    size_t stored = 0;
    for (size_t k = data_row_start(source, 0); k < data_row_start(source, source->rows); k++)
        for (int32_t place = places[source->columns[k]]; place; place = next[place])
            stored++;
    sparse_arrays kept;
    FSP_TRY(data_add_sparse(run, result, data_type(source), stored, &kept));
    for (size_t i = 0, to = 0; i < source->rows; i++) {
        for (size_t k = data_row_start(source, i); k < data_row_start(source, i + 1); k++)
            for (int32_t place = places[source->columns[k]]; place; place = next[place]) {
                kept.columns[to] = place - 1;
                copy_value(kept.values, to++, data_address_of(source, 0), k, data_type(source));
            }
        kept.row_starts[i + 1] = (int64_t)to;
    }
    return FSP_OK;
}

static fsp_status gather_sparse_columns(fsp_run *run, const fsp_data *source,
                                        const int32_t *columns, fsp_data *result)
{
    arena mark = run->scratch;
    fsp_data kept = {.rows = source->rows, .features = result->features}, turned;
    fsp_status status = filter_columns(run, source, columns, &kept);
    arena_move(&run->scratch, &kept.memory);
    FSP_TRY(status);
    bool rising = true;
    for (size_t j = 1; j < result->features; j++)
        rising &= columns[j] > columns[j - 1];
    /* Turning the values twice sorts every row. */
    for (int turn = 0; !rising && turn < 2; turn++, kept = turned)
        FSP_TRY(data_by_columns(run, &kept, &turned));
    FSP_TRY(data_copy_values(run, &kept, result));
    arena_rewind(&run->scratch, mark);
    if (!source->fill)
        return FSP_OK;
    double *fill;
    TRY_ALLOC(run, &result->memory, fill, result->features);
    for (size_t j = 0; j < result->features; j++)
        fill[j] = source->fill[columns[j]];
    result->fill = fill;
    return FSP_OK;
}

typedef struct gathering {
    const fsp_data *source;
    void *target;
    const int32_t *columns;
    size_t features;
} gathering;

static fsp_status gather_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const gathering job = *(const gathering *)shared;
    value_type type = data_type(job.source);
    for (size_t i = begin; i < end; i++) {
        const void *row = data_address_of(job.source, i * job.source->features);
        for (size_t j = 0; j < job.features; j++)
            copy_value(job.target, i * job.features + j, row, (size_t)job.columns[j], type);
    }
    return FSP_OK;
}

fsp_status data_gather_columns(fsp_run *run, const fsp_data *source, const int32_t *columns,
                               fsp_data *result)
{
    if (data_is_sparse(source))
        return gather_sparse_columns(run, source, columns, result);
    gathering job = {source, NULL, columns, result->features};
    FSP_TRY(data_add_values(run, result, data_type(source), &job.target));
    return parallel_for(run, source->rows, grain_for(result->features), gather_rows, &job);
}

fsp_status data_sample_rows(fsp_run *run, size_t count, const bool *is_rare, fsp_data *data)
{
    fsp_data all = *data;
    if (all.rows <= count)
        return FSP_OK;
    struct stratum {
        size_t rows, places, rows_seen, places_taken;
    } common = {0}, rare = {0};
    for (size_t row = 0; row < all.rows; row++)
        (is_rare[all.labels[row]] ? &rare : &common)->rows++;
    rare.places = min_size(rare.rows, count - min_size(common.rows, (count + 1) / 2));
    common.places = count - rare.places;

    size_t *rows;
    double *weights;
    TRY_SCRATCH(run, rows, count);
    TRY_SCRATCH(run, weights, count);
    random_stream random = {run->seed};
    for (size_t row = 0, kept = 0; kept < count; row++) {
        struct stratum *own = is_rare[all.labels[row]] ? &rare : &common;
        if (random_below(&random, own->rows - own->rows_seen++) >= own->places - own->places_taken)
            continue;
        own->places_taken++;
        weights[kept] =
            (all.weights ? all.weights[row] : 1) * (double)own->rows / (double)own->places;
        rows[kept++] = row;
    }
    FSP_TRY(data_take_rows(run, &all, rows, count, data));
    if (rare.rows)
        data->weights = weights;
    return FSP_OK;
}
