#include "solvers/lasso/design.h"

#include "base/parallel.h"
#include "data/compress.h"
#include "kernels/vector.h"
#include "linalg/sums.h"
#include "solvers/span.h"

#include <string.h>

static void release_cache(void *handle)
{
    arena_free(&((design *)handle)->gram_memory);
}

fsp_status design_share(fsp_run *run, const design *x, design **result)
{
    design *shared;
    TRY_SCRATCH(run, shared, 1);
    *shared =
        (design){x->data, x->centred, x->scanned, x->near_origin, x->means, .squares = x->squares};
    FSP_TRY(arena_adopt(run, &run->scratch, shared, release_cache));
    TRY_SCRATCH(run, shared->cached.indices, x->data->features);
    TRY_SCRATCH(run, shared->places, x->data->features);
    memset(shared->places, -1, x->data->features * sizeof *shared->places);
    *result = shared;
    return FSP_OK;
}

/* Whether leaving the means in a product costs it at most two digits. */
static bool is_near_origin(const data_span *span)
{
    bool near = span->data->reals && !data_is_sparse(span->data);
    for (size_t j = 0; near && j < span->data->features; j++) {
        double mean = span->mean[j] * centred_column_scale(&span->x, j);
        near = span->mass * mean * mean <= 1e4 * span->squares[j];
    }
    return near;
}

static fsp_status design_of(fsp_run *run, const fsp_data *data, bool standardized, design **result)
{
    data_span span;
    FSP_TRY(span_begin(run, data, standardized ? SPAN_STANDARDIZED : 0, &span));
    design x = {data,
                span.x,
                scanning_is_cheaper(data),
                is_near_origin(&span),
                span.mean,
                .squares = span.squares};
    return design_share(run, &x, result);
}

fsp_status design_new(fsp_run *run, const fsp_data *data, bool standardized, design **result)
{
    FSP_TRY(data_compress(run, data, most_worth_scanning(data), &data));
    return design_of(run, data, standardized, result);
}

fsp_status design_part(fsp_run *run, const design *x, column_set columns, design **result)
{
    fsp_data *part;
    TRY_SCRATCH(run, part, 1);
    *part = (fsp_data){.rows = x->data->rows, .features = columns.count};
    if (data_is_sparse(x->data)) {
        fsp_status status = data_gather_columns(run, x->data, columns.indices, part);
        arena_move(&run->scratch, &part->memory);
        FSP_TRY(status);
    } else {
        matrix centred;
        FSP_TRY(design_gather(run, x, columns, &centred));
        part->reals = centred.values;
    }
    FSP_TRY(design_of(run, part, data_is_sparse(part) && x->centred.column_scales, result));
    (*result)->scanned = false;
    return FSP_OK;
}

static void centre_dense_row(const design *x, size_t row, column_set columns,
                             double *restrict centred)
{
    const fsp_data *data = x->data;
    const int32_t *at = columns.indices;
    const double *means = x->means, *scales = x->centred.column_scales;
    size_t start = row * data->features;
    if (data->reals)
        for (size_t j = 0; j < columns.count; j++)
            centred[j] = (data->reals + start)[at[j]] - means[at[j]];
    else if (data->floats)
        for (size_t j = 0; j < columns.count; j++)
            centred[j] = (data->floats + start)[at[j]] - means[at[j]];
    else
        for (size_t j = 0; j < columns.count; j++)
            centred[j] = (data->bytes + start)[at[j]] - means[at[j]];
    for (size_t j = 0; scales && j < columns.count; j++)
        centred[j] *= scales[at[j]];
}

static void centre_columns(const design *x, size_t first_row, column_set columns, matrix tile)
{
    for (size_t i = 0; i < tile.rows; i++) {
        double *centred = matrix_row(tile, i);
        if (data_is_sparse(x->data))
            for (size_t j = 0; j < columns.count; j++)
                centred_block(&x->centred, first_row + i, (size_t)columns.indices[j],
                              matrix_of(centred + j, 1, 1));
        else
            centre_dense_row(x, first_row + i, columns, centred);
    }
}

typedef struct column_job {
    const design *x;
    column_set columns;
    matrix weights, result;
} column_job;

static fsp_status gather_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const column_job *job = shared;
    centre_columns(job->x, begin, job->columns, matrix_rows(job->result, begin, end - begin));
    return FSP_OK;
}

fsp_status design_gather(fsp_run *run, const design *x, column_set columns, matrix *result)
{
    FSP_TRY(matrix_new(run, x->data->rows, columns.count, result));
    column_job job = {x, columns, .result = *result};
    return parallel_for(run, result->rows, grain_for(columns.count), gather_rows, &job);
}

fsp_status design_correlate(fsp_run *run, const design *x, matrix r, matrix result)
{
    if (!x->near_origin)
        return centred_combine_rows(run, &x->centred, transposed(r), result);
    centred_data raw;
    FSP_TRY(centred_view(run, x->data, NULL, &raw));
    FSP_TRY(centred_combine_rows(run, &raw, transposed(r), result));
    double *sums; /* which rounding keeps from being 0 */
    TRY_SCRATCH_ZEROS(run, sums, r.columns);
    for (size_t i = 0; i < r.rows; i++)
        add_multiple(1, matrix_row(r, i), r.columns, sums);
    for (size_t k = 0; k < r.columns; k++)
        add_multiple(-sums[k], x->means, result.columns, matrix_row(result, k));
    multiply_columns_by(x->centred.column_scales, result);
    return FSP_OK;
}

static fsp_status subtract_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const column_job *job = shared;
    matrix tile;
    FSP_TRY(matrix_new(run, end - begin, job->columns.count, &tile));
    centre_columns(job->x, begin, job->columns, tile);
    matrix_multiply(run, -1, tile, job->weights, 1, matrix_rows(job->result, begin, end - begin));
    return FSP_OK;
}

static fsp_status subtract_by_scan(fsp_run *run, const design *x, column_set columns,
                                   matrix weights, matrix residuals)
{
    matrix all = matrix_of(NULL, x->data->features, weights.columns), fitted;
    TRY_SCRATCH_ZEROS(run, all.values, all.rows * all.columns);
    for (size_t j = 0; j < columns.count; j++)
        memcpy(matrix_row(all, (size_t)columns.indices[j]), matrix_row(weights, j),
               all.columns * sizeof *all.values);
    FSP_TRY(matrix_new(run, residuals.rows, residuals.columns, &fitted));
    FSP_TRY(centred_times(run, &x->centred, all, fitted));
    for (size_t i = 0; i < residuals.rows; i++)
        add_multiple(-1, matrix_row(fitted, i), fitted.columns, matrix_row(residuals, i));
    return FSP_OK;
}

fsp_status design_subtract(fsp_run *run, const design *x, column_set columns, matrix weights,
                           matrix residuals)
{
    if (scanning_is_cheaper(x->data))
        return subtract_by_scan(run, x, columns, weights, residuals);
    column_job job = {x, columns, weights, residuals};
    size_t grain = max_size(32, grain_for(columns.count));
    return parallel_for(run, residuals.rows, grain, subtract_rows, &job);
}

/* ---- Sums by class ---- */

typedef struct class_job {
    const design *x;
    const int32_t *labels;
    matrix sums;
} class_job;

static fsp_status sum_dense_strip(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const class_job *job = shared;
    matrix row;
    FSP_TRY(matrix_new(run, 1, end - begin, &row));
    for (size_t i = 0; i < job->x->data->rows; i++) {
        centred_block(&job->x->centred, i, begin, row);
        add_multiple(1, row.values, row.columns,
                     matrix_row(job->sums, (size_t)job->labels[i]) + begin);
    }
    return FSP_OK;
}

fsp_status design_sum_classes(fsp_run *run, const design *x, const int32_t *labels, matrix sums)
{
    const fsp_data *data = x->data;
    memset(sums.values, 0, sums.rows * sums.columns * sizeof *sums.values);
    if (!data_is_sparse(data))
        return parallel_for(run, data->features, 512, sum_dense_strip,
                            &(class_job){x, labels, sums});
    double *sizes;
    TRY_SCRATCH_ZEROS(run, sizes, sums.rows);
    for (size_t i = 0; i < data->rows; i++) {
        double *sum = matrix_row(sums, (size_t)labels[i]);
        sizes[labels[i]]++;
        for (size_t k = data_row_start(data, i); k < data_row_start(data, i + 1); k++)
            sum[data->columns[k]] +=
                data_value_at(data, k) - data_fill(data, (size_t)data->columns[k]);
    }
    for (size_t k = 0; k < sums.rows; k++)
        add_multiple(sizes[k], x->centred.shift, sums.columns, matrix_row(sums, k));
    multiply_columns_by(x->centred.column_scales, sums);
    return FSP_OK;
}

/* ---- The cache of X'X ---- */

/* The sum has a row for each of the last columns in the cache. */
static fsp_status add_new_products(fsp_run *run, const void *shared, size_t begin, size_t end,
                                   matrix sum)
{
    const design *x = shared;
    size_t added = sum.rows, known = sum.columns - added;
    matrix tile;
    FSP_TRY(matrix_new(run, end - begin, sum.columns, &tile));
    centre_columns(x, begin, x->cached, tile);
    matrix new_columns = transposed(matrix_columns(tile, known, added));
    matrix_multiply(run, 1, new_columns, matrix_columns(tile, 0, known), 1,
                    matrix_columns(sum, 0, known));
    matrix_gram_lower(run, 1, new_columns, 1, matrix_columns(sum, known, added));
    return FSP_OK;
}

/* Grows the matrix, of which `known` columns are still valid, to cover all that are listed. */
static fsp_status extend_cache(fsp_run *run, design *x, size_t known)
{
    size_t size = x->cached.count, added = size - known;
    arena mark = run->scratch;
    matrix old = x->gram;
    arena_move(&run->scratch, &x->gram_memory);
    x->gram = matrix_of(NULL, size, size);
    TRY_ALLOC(run, &x->gram_memory, x->gram.values, size * size);

    if (scanning_is_cheaper(x->data)) {
        design *part;
        FSP_TRY(design_part(run, x, x->cached, &part));
        FSP_TRY(centred_gram(run, &part->centred, false, x->gram));
        arena_rewind(&run->scratch, mark);
        return FSP_OK;
    }
    FSP_TRY(matrix_sum(run, x->data->rows, max_size(512, grain_for(size)), add_new_products, x,
                       matrix_rows(x->gram, known, added)));
    mirror_lower_triangle(matrix_corner(x->gram, known, added));
    for (size_t i = 0; i < known; i++)
        memcpy(matrix_row(x->gram, i), matrix_row(old, i), known * sizeof *old.values);
    matrix_transpose(matrix_columns(matrix_rows(x->gram, known, added), 0, known),
                     matrix_columns(matrix_rows(x->gram, 0, known), known, added));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static void list_column(design *x, int32_t column)
{
    if (x->places[column] >= 0)
        return;
    x->places[column] = (int32_t)x->cached.count;
    x->cached.indices[x->cached.count++] = column;
}

fsp_status design_cache(fsp_run *run, design *x, column_set columns)
{
    const size_t few_features = 256;
    size_t rows = x->data->rows, features = x->data->features;
    if (x->cached.count > 2 * max_size(rows, columns.count))
        while (x->cached.count)
            x->places[x->cached.indices[--x->cached.count]] = -1;

    size_t known = x->cached.count;
    /* With all of X'X a solver need not read the data again. */
    if (features <= 2 * rows && features <= max_size(few_features, 2 * columns.count))
        for (size_t j = 0; j < features; j++)
            list_column(x, (int32_t)j);
    for (size_t j = 0; j < columns.count; j++)
        list_column(x, columns.indices[j]);
    return x->cached.count > known ? extend_cache(run, x, known) : FSP_OK;
}

typedef struct gram_job {
    const design *x;
    column_set rows, columns;
    matrix result;
} gram_job;

static fsp_status copy_products(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const gram_job *job = shared;
    const design *x = job->x;
    for (size_t i = begin; i < end; i++) {
        const double *products = matrix_row(x->gram, (size_t)x->places[job->rows.indices[i]]);
        for (size_t j = 0; j < job->columns.count; j++)
            matrix_row(job->result, i)[j] = products[x->places[job->columns.indices[j]]];
    }
    return FSP_OK;
}

fsp_status design_gram(fsp_run *run, const design *x, column_set rows, column_set columns,
                       matrix result)
{
    return parallel_for(run, rows.count, grain_for(columns.count), copy_products,
                        &(gram_job){x, rows, columns, result});
}
