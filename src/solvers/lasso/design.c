#include "solvers/lasso/design.h"

#include "base/parallel.h"
#include "data/moments.h"

#include <string.h>

enum {
    TILE_VALUES = 1 << 15, /* a tile stays in the second-level cache */
    STRIP = 512,           /* columns of a tile */
    FEW = 4,               /* outputs, and rows added at a time for them */
    MOST_PARTS = 8,        /* of the rows, each with sums of its own */
};

static void release_cache(void *handle)
{
    arena_free(&((design *)handle)->gram_memory);
}

fsp_status design_new(fsp_run *run, const fsp_data *data, design **result)
{
    design *x;
    TRY_SCRATCH_ZEROS(run, x, 1);
    FSP_TRY(arena_adopt(run, &run->scratch, x, release_cache));
    x->data = data;
    TRY_SCRATCH(run, x->cached.indices, data->features);
    TRY_SCRATCH(run, x->places, data->features);
    memset(x->places, -1, data->features * sizeof *x->places);
    *result = x;
    return column_means(run, data, &x->means);
}

static void centre_columns(const design *x, size_t first_row, column_set columns, matrix tile)
{
    const fsp_data *data = x->data;
    for (size_t i = 0; i < tile.rows; i++) {
        size_t start = (first_row + i) * data->features;
        double *centred = matrix_row(tile, i);
        for (size_t j = 0; j < columns.count; j++) {
            size_t at = start + (size_t)columns.indices[j];
            centred[j] =
                (data->reals ? data->reals[at] : data->bytes[at]) - x->means[columns.indices[j]];
        }
    }
}

static void centre_strip(const design *x, size_t first_row, size_t first_column, matrix tile)
{
    const fsp_data *data = x->data;
    for (size_t i = 0; i < tile.rows; i++) {
        size_t start = (first_row + i) * data->features + first_column;
        fsp_data piece = {.features = tile.columns,
                          .reals = data->reals ? data->reals + start : NULL,
                          .bytes = data->reals ? NULL : data->bytes + start};
        centre_row(&piece, 0, x->means + first_column, matrix_row(tile, i));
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

static fsp_status subtract_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const column_job *job = shared;
    matrix tile;
    FSP_TRY(matrix_new(run, end - begin, job->columns.count, &tile));
    centre_columns(job->x, begin, job->columns, tile);
    matrix_multiply(run, -1, tile, job->weights, 1, matrix_rows(job->result, begin, end - begin));
    return FSP_OK;
}

fsp_status design_subtract(fsp_run *run, const design *x, column_set columns, matrix weights,
                           matrix residuals)
{
    column_job job = {x, columns, weights, residuals};
    size_t grain = max_size(32, grain_for(columns.count));
    return parallel_for(run, residuals.rows, grain, subtract_rows, &job);
}

/* ---- Sums over the rows. Where the result is too small to share out, the rows are cut into
 * parts, whose sums are stacked in one matrix and added in a fixed order. ---- */

static size_t rows_per_part(const design *x, size_t most_parts)
{
    const size_t fewest_rows = 256;
    return max_size(fewest_rows, (x->data->rows + most_parts - 1) / most_parts);
}

static size_t count_parts(const design *x, size_t part_rows)
{
    return (x->data->rows + part_rows - 1) / part_rows;
}

static void add_parts(matrix stack, size_t part_height, size_t first, matrix result)
{
    for (size_t i = 0; i < result.rows; i++) {
        double *sum = matrix_row(result, i);
        memcpy(sum, matrix_row(stack, first + i), result.columns * sizeof *sum);
        for (size_t row = first + i + part_height; row < stack.rows; row += part_height)
            for (size_t j = 0; j < result.columns; j++)
                sum[j] += matrix_row(stack, row)[j];
    }
}

typedef struct correlating {
    const design *x;
    matrix residuals;
    size_t part_rows, strips;
    size_t part_height; /* a row of sums per residual, and perhaps one for the squares */
    matrix stack;
} correlating;

/* Adds FEW rows, less `origin`, to the sums. For few outputs the time goes into reading memory,
 * and copying a tile for BLAS to pack would triple it. */
static void add_few_rows(matrix residuals, matrix rows, const double *origin, matrix sums)
{
    for (size_t k = 0; k < sums.rows; k++) {
        bool squaring = k == residuals.columns;
        double weights[FEW], *sum = matrix_row(sums, k);
        for (size_t i = 0; i < FEW; i++)
            weights[i] = squaring ? 0 : matrix_row(residuals, i)[k];
#pragma omp simd
        for (size_t j = 0; j < rows.columns; j++) {
            double total = sum[j];
            for (size_t i = 0; i < FEW; i++) {
                double centred = matrix_row(rows, i)[j] - origin[j];
                total += centred * (squaring ? centred : weights[i]);
            }
            sum[j] = total;
        }
    }
}

static void add_tile(fsp_run *run, matrix residuals, matrix tile, matrix sums)
{
    matrix_multiply(run, 1, transposed(residuals), tile, 1,
                    matrix_rows(sums, 0, residuals.columns));
    if (sums.rows == residuals.columns)
        return;
    double *squares = matrix_row(sums, residuals.columns);
    for (size_t i = 0; i < tile.rows; i++)
        for (size_t j = 0; j < tile.columns; j++)
            squares[j] += matrix_row(tile, i)[j] * matrix_row(tile, i)[j];
}

static fsp_status correlate_piece(fsp_run *run, void *shared, size_t piece, size_t next)
{
    (void)next;
    const correlating *job = shared;
    const fsp_data *data = job->x->data;
    size_t part = piece / job->strips, left = piece % job->strips * STRIP;
    size_t width = min_size(STRIP, data->features - left);
    size_t top = part * job->part_rows, end = min_size(top + job->part_rows, data->rows);
    matrix sums = matrix_rows(job->stack, part * job->part_height, job->part_height), buffer;
    sums = matrix_columns(sums, left, width);

    if (data->reals && job->residuals.columns <= FEW) {
        matrix values = matrix_of(data->reals, data->rows, data->features);
        for (; top + FEW <= end; top += FEW)
            add_few_rows(matrix_rows(job->residuals, top, FEW),
                         matrix_columns(matrix_rows(values, top, FEW), left, width),
                         job->x->means + left, sums);
    }
    FSP_TRY(matrix_new(run, TILE_VALUES / width, width, &buffer));
    for (; top < end; top += buffer.rows) {
        matrix tile = matrix_rows(buffer, 0, min_size(buffer.rows, end - top));
        centre_strip(job->x, top, left, tile);
        add_tile(run, matrix_rows(job->residuals, top, tile.rows), tile, sums);
    }
    return run_poll(run);
}

fsp_status design_correlate(fsp_run *run, const design *x, matrix residuals, matrix correlations,
                            double *squares)
{
    size_t features = x->data->features, strips = (features + STRIP - 1) / STRIP;
    correlating job = {x, residuals, rows_per_part(x, max_size(1, MOST_PARTS / strips)), strips,
                       .part_height = residuals.columns + (squares != NULL)};
    size_t parts = count_parts(x, job.part_rows);
    arena mark = run->scratch;
    job.stack = matrix_of(NULL, parts * job.part_height, features);
    TRY_SCRATCH_ZEROS(run, job.stack.values, job.stack.rows * features);
    FSP_TRY(parallel_for(run, parts * strips, 1, correlate_piece, &job));
    add_parts(job.stack, job.part_height, 0, correlations);
    if (squares)
        add_parts(job.stack, job.part_height, residuals.columns, matrix_of(squares, 1, features));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* ---- The cache of X'X ---- */

typedef struct extending {
    const design *x;
    size_t known, part_rows;
    matrix stack; /* per part, the new rows of the cache */
} extending;

static fsp_status multiply_new_columns(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const extending *job = shared;
    size_t size = job->x->cached.count, added = size - job->known;
    matrix sums = matrix_rows(job->stack, begin / job->part_rows * added, added), buffer;
    size_t tile_rows = size > STRIP ? 1024 : max_size(256, TILE_VALUES / size);
    FSP_TRY(matrix_new(run, min_size(tile_rows, end - begin), size, &buffer));
    for (size_t top = begin; top < end; top += buffer.rows) {
        matrix tile = matrix_rows(buffer, 0, min_size(buffer.rows, end - top));
        centre_columns(job->x, top, job->x->cached, tile);
        matrix new_columns = transposed(matrix_columns(tile, job->known, added));
        matrix_multiply(run, 1, new_columns, matrix_columns(tile, 0, job->known), top > begin,
                        matrix_columns(sums, 0, job->known));
        matrix_gram(run, new_columns, top > begin, matrix_columns(sums, job->known, added));
        FSP_TRY(run_poll(run));
    }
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

    matrix new_rows = matrix_rows(x->gram, known, added);
    extending job = {x, known, rows_per_part(x, size > STRIP ? 1 : MOST_PARTS), new_rows};
    size_t parts = count_parts(x, job.part_rows);
    if (parts > 1)
        FSP_TRY(matrix_new(run, parts * added, size, &job.stack));
    FSP_TRY(parallel_for(run, x->data->rows, job.part_rows, multiply_new_columns, &job));
    if (parts > 1)
        add_parts(job.stack, added, 0, new_rows);

    for (size_t i = 0; i < known; i++) {
        double *row = memcpy(matrix_row(x->gram, i), matrix_row(old, i), known * sizeof *row);
        for (size_t j = known; j < size; j++)
            row[j] = matrix_row(x->gram, j)[i];
    }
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

void design_gram(const design *x, column_set rows, column_set columns, matrix result)
{
    for (size_t i = 0; i < rows.count; i++) {
        const double *products = matrix_row(x->gram, (size_t)x->places[rows.indices[i]]);
        for (size_t j = 0; j < columns.count; j++)
            matrix_row(result, i)[j] = products[x->places[columns.indices[j]]];
    }
}
