/* Codes are found a tile at a time, so that the edges of its columns stay in cache: by bisection,
 * or for many rows of bytes through a table of each byte's code. */
#include "methods/prepare/bins.h"

#include "base/parallel.h"
#include "data/categories.h"

#include <math.h>

enum { TILE_WIDTH = 64, TILE_HEIGHT = 2048, ROWS_WORTH_A_TABLE = 16 };

typedef struct coding {
    const fsp_data *input;
    matrix edges;
    uint8_t *codes;
} coding;

typedef struct tile {
    size_t top, bottom, left, width;
} tile;

/* The number of edges that the value reaches, found without a branch. */
static size_t bisect(const double *edges, size_t count, double value)
{
    size_t passed = 0;
    for (; count > 1; count -= count / 2)
        passed = value >= edges[passed + count / 2] ? passed + count / 2 : passed;
    return passed + (value >= edges[passed]);
}

static void code_by_bisection(const coding *job, tile part)
{
    const fsp_data input = *job->input;
    matrix edges = job->edges;
    uint8_t *codes = job->codes;
    for (size_t i = part.top; i < part.bottom; i++)
        for (size_t j = part.left; j < part.left + part.width; j++) {
            size_t at = i * input.features + j;
            double value = data_value_at(&input, at);
            codes[at] = (uint8_t)bisect(matrix_row(edges, j), edges.columns, value);
        }
}

static void fill_table(const double *edges, size_t count, uint8_t *table)
{
    size_t byte = 0;
    for (size_t code = 0; code <= count; code++) {
        double edge = code < count ? edges[code] : INFINITY;
        for (; byte <= UINT8_MAX && (double)byte < edge; byte++)
            table[byte] = (uint8_t)code;
    }
}

static void code_by_table(const coding *job, tile part)
{
    uint8_t tables[TILE_WIDTH][UINT8_MAX + 1];
    size_t features = job->input->features;
    for (size_t j = 0; j < part.width; j++)
        fill_table(matrix_row(job->edges, part.left + j), job->edges.columns, tables[j]);
    for (size_t i = part.top; i < part.bottom; i++) {
        const uint8_t *row = job->input->bytes + i * features + part.left;
        uint8_t *codes = job->codes + i * features + part.left;
        __builtin_prefetch(row + ROWS_AHEAD * features + part.width - 1);
        __builtin_prefetch(codes + ROWS_AHEAD * features + part.width - 1);
        for (size_t j = 0; j < part.width; j++)
            codes[j] = tables[j][row[j]];
    }
}

static fsp_status code_tiles(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const coding *job = shared;
    const fsp_data *input = job->input;
    size_t tiles_down = (input->rows + TILE_HEIGHT - 1) / TILE_HEIGHT;
    for (size_t t = begin; t < end; t++) {
        size_t top = t % tiles_down * TILE_HEIGHT, left = t / tiles_down * TILE_WIDTH;
        tile part = {top, min_size(top + TILE_HEIGHT, input->rows), left,
                     min_size(TILE_WIDTH, input->features - left)};
        if (input->bytes && part.bottom - top >= ROWS_WORTH_A_TABLE)
            code_by_table(job, part);
        else
            code_by_bisection(job, part);
    }
    return FSP_OK;
}

static fsp_status code_stored(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const coding job = *(const coding *)shared;
    const fsp_data input = *job.input;
    size_t first = data_row_start(&input, 0);
    for (size_t k = begin; k < end; k++) {
        if (k + ROWS_AHEAD < end)
            __builtin_prefetch(
                matrix_row(job.edges, (size_t)input.columns[first + k + ROWS_AHEAD]) +
                job.edges.columns / 2);
        const double *edges = matrix_row(job.edges, (size_t)input.columns[first + k]);
        job.codes[k] = (uint8_t)bisect(edges, job.edges.columns, data_value_at(&input, first + k));
    }
    return FSP_OK;
}

static fsp_status code_sparse(fsp_run *run, coding *job, fsp_data *codes)
{
    double *fill;
    TRY_ALLOC(run, &codes->memory, fill, codes->features);
    for (size_t j = 0; j < codes->features; j++) {
        fill[j] =
            (double)bisect(matrix_row(job->edges, j), job->edges.columns, data_fill(job->input, j));
        if (fill[j] != 0)
            codes->fill = fill;
    }
    return parallel_for(run, data_stored(job->input), grain_for(4), code_stored, job);
}

fsp_status find_bin_codes(fsp_run *run, const fsp_data *input, matrix edges, fsp_data *codes)
{
    void *values;
    FSP_TRY(data_add_like(run, input, VALUES_BYTES, codes, &values));
    coding job = {input, edges, values};
    if (data_is_sparse(input))
        return code_sparse(run, &job, codes);
    size_t across = (input->features + TILE_WIDTH - 1) / TILE_WIDTH;
    size_t down = (input->rows + TILE_HEIGHT - 1) / TILE_HEIGHT;
    /* Threads on neighbouring tiles would write to the same cache lines. */
    size_t grain = max_size(grain_for(input->rows * TILE_WIDTH), across / 16);
    return parallel_for(run, across * down, grain, code_tiles, &job);
}

fsp_status bin_training_data(fsp_run *run, const fsp_data *train, size_t bins, fsp_data *codes)
{
    matrix edges;
    arena mark = run->scratch;
    FSP_TRY(matrix_new(run, train->features, bins - 1, &edges));
    FSP_TRY(find_bin_edges(run, train, BINS_BY_FREQUENCY, edges));
    *codes = data_reshaped(train, (data_form){train->features, train->width, train->height,
                                              levels_with_categories(data_form_of(train), bins),
                                              train->categories});
    fsp_status status = find_bin_codes(run, train, edges, codes);
    if (status == FSP_OK)
        categories_restore(train, codes);
    arena_rewind(&run->scratch, mark);
    arena_move(&run->scratch, &codes->memory);
    return status;
}
