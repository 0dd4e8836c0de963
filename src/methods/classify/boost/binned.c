#include "methods/classify/boost/binned.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { ROWS_FOR_EDGES = 1 << 15, VALUES_PER_BIN = 8, FEWEST_BINS = 16, ROWS_AT_ONCE = 256 };

/* Most columns of sparse data are too rare to split, and their edges would outweigh the data. */
static fsp_status drop_rare_columns(fsp_run *run, const fsp_data *train, size_t fewest,
                                    int32_t *features, fsp_data *kept)
{
    size_t *stored, count = 0;
    TRY_SCRATCH_ZEROS(run, stored, train->features);
    for (size_t k = data_row_start(train, 0); k < data_row_start(train, train->rows); k++)
        stored[train->columns[k]]++;
    for (size_t j = 0; j < train->features; j++)
        if (stored[j] >= fewest)
            features[count++] = (int32_t)j;
    *kept = data_reshaped(train, (data_form){.features = max_size(count, 1)});
    fsp_status status = data_gather_columns(run, train, features, kept);
    arena_move(&run->scratch, &kept->memory);
    return status;
}

/* Long dense data gives a row from each of ROWS_FOR_EDGES stretches. */
static fsp_status find_edges(fsp_run *run, const fsp_data *data, const size_t *rows, size_t count,
                             matrix edges)
{
    arena mark = run->scratch;
    if (!data_is_sparse(data) && count > ROWS_FOR_EDGES) {
        size_t *drawn;
        random_stream stream = {run->seed};
        TRY_SCRATCH(run, drawn, ROWS_FOR_EDGES);
        for (size_t i = 0; i < ROWS_FOR_EDGES; i++) {
            size_t first = i * count / ROWS_FOR_EDGES, end = (i + 1) * count / ROWS_FOR_EDGES;
            drawn[i] = rows[first + random_below(&stream, end - first)];
        }
        rows = drawn;
        count = ROWS_FOR_EDGES;
    }
    fsp_data sample = *data;
    if (count < data->rows)
        FSP_TRY(data_take_rows(run, data, rows, count, &sample));
    FSP_TRY(find_bin_edges(run, &sample, BINS_BY_FREQUENCY, edges));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static size_t bins_of_column(matrix edges, size_t column)
{
    size_t bins = 1;
    while (bins <= edges.columns && matrix_row(edges, column)[bins - 1] < DBL_MAX)
        bins++;
    return bins;
}

static fsp_status place_features(fsp_run *run, const int32_t *features, binned_data *binned)
{
    size_t next[MOST_BINS + 2] = {0}, columns = binned->edges.rows;
    for (size_t j = 0; j < columns; j++)
        next[bins_of_column(binned->edges, j) + 1]++;
    next[2] = 0; /* constant features get no place */
    for (size_t bins = 2; bins <= MOST_BINS; bins++)
        next[bins + 1] += next[bins];
    binned->count = next[MOST_BINS + 1];
    binned->blocks = (binned->count + BOOST_BLOCK - 1) / BOOST_BLOCK;
    TRY_SCRATCH_ZEROS(run, binned->places, binned->blocks * BOOST_BLOCK);
    TRY_SCRATCH_ZEROS(run, binned->block_starts, binned->blocks + 1);
    for (size_t j = 0; j < columns; j++) {
        size_t bins = bins_of_column(binned->edges, j);
        if (bins > 1)
            binned->places[next[bins]++] = (binned_feature){features[j], (uint32_t)j, 0};
    }
    for (size_t block = 0; block < binned->blocks; block++) {
        size_t last = min_size((block + 1) * BOOST_BLOCK, binned->count) - 1;
        size_t bins = bins_of_column(binned->edges, binned->places[last].column);
        binned->block_starts[block + 1] = binned->block_starts[block] + bins * BOOST_BLOCK;
    }
    if (cell_count(binned) > UINT32_MAX)
        return run_fail(run, FSP_ERROR_DATA, "the features have too many bins; lower bins");
    return FSP_OK;
}

static fsp_status find_codes(fsp_run *run, const fsp_data *data, matrix edges, fsp_data *codes)
{
    *codes = data_reshaped(data, (data_form){.features = data->features});
    fsp_status status = find_bin_codes(run, data, edges, codes);
    arena_move(&run->scratch, &codes->memory);
    return status;
}

typedef struct dense_layout {
    const fsp_data *data;
    const binned_data *binned;
} dense_layout;

static fsp_status lay_out_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const dense_layout *job = shared;
    const binned_data binned = *job->binned;
    fsp_data rows = data_slice(job->data, begin, end - begin), coded;
    FSP_TRY(find_codes(run, &rows, binned.edges, &coded));
    const size_t features = coded.features;
    for (size_t place = 0; place < binned.blocks * BOOST_BLOCK; place++) {
        const uint8_t *codes = coded.bytes + binned.places[place].column;
        uint8_t *column = binned.by_places + place * binned.rows + begin;
        uint8_t *lane = binned.by_blocks + place % BOOST_BLOCK +
                        (place / BOOST_BLOCK * binned.rows + begin) * BOOST_BLOCK;
        for (size_t i = 0; i < end - begin; i++)
            lane[i * BOOST_BLOCK] = column[i] = place < binned.count ? codes[i * features] : 0;
    }
    return run_poll(run);
}

static fsp_status lay_out_dense(fsp_run *run, const fsp_data *data, binned_data *binned)
{
    size_t size = binned->blocks * BOOST_BLOCK * binned->rows;
    FSP_TRY(memory_check(run, 2 * (double)size, SMALLER_DATA_REMEDY));
    TRY_SCRATCH(run, binned->by_blocks, size);
    TRY_SCRATCH(run, binned->by_places, size);
    return parallel_for(run, data->rows, ROWS_AT_ONCE, lay_out_rows, &(dense_layout){data, binned});
}

static fsp_status lay_out_sparse(fsp_run *run, const fsp_data *data, binned_data *binned)
{
    fsp_data codes;
    uint32_t *first_cells; /* by column, plus 1; 0 if it has no place */
    FSP_TRY(find_codes(run, data, binned->edges, &codes));
    FSP_TRY(data_by_columns(run, &codes, &binned->by_columns));
    TRY_SCRATCH_ZEROS(run, first_cells, data->features);
    TRY_SCRATCH_ZEROS(run, binned->row_starts, data->rows + 1);
    TRY_SCRATCH(run, binned->cells, data_stored(data));
    for (size_t place = 0; place < binned->count; place++) {
        binned_feature *feature = &binned->places[place];
        feature->fill = (uint8_t)data_fill(&codes, feature->column);
        first_cells[feature->column] =
            (uint32_t)(binned->block_starts[place / BOOST_BLOCK] + place % BOOST_BLOCK + 1);
    }
    for (size_t row = 0, count = 0; row < data->rows; row++) {
        for (size_t k = data_row_start(&codes, row); k < data_row_start(&codes, row + 1); k++)
            if (first_cells[codes.columns[k]])
                binned->cells[count++] =
                    first_cells[codes.columns[k]] - 1 + (uint32_t)codes.bytes[k] * BOOST_BLOCK;
        binned->row_starts[row + 1] = count;
    }
    return FSP_OK;
}

fsp_status bin_features(fsp_run *run, const fsp_data *train, const size_t *rows, size_t count,
                        size_t bins, size_t fewest, binned_data *binned)
{
    *binned = (binned_data){.rows = train->rows};
    fsp_data data = *train;
    int32_t *features;
    TRY_SCRATCH(run, features, train->features);
    for (size_t j = 0; j < train->features; j++)
        features[j] = (int32_t)j;
    if (data_is_sparse(train))
        FSP_TRY(drop_rare_columns(run, train, fewest, features, &data));
    if (bins == 0) {
        size_t values = min_size(count, data_stored(&data) / data.features);
        bins = min_size(max_size(values / VALUES_PER_BIN, FEWEST_BINS), MOST_BINS);
    }
    FSP_TRY(memory_check(run, (double)(data.features * bins) * sizeof(double), "lower bins"));
    FSP_TRY(matrix_new(run, data.features, bins - 1, &binned->edges));
    FSP_TRY(find_edges(run, &data, rows, count, binned->edges));
    FSP_TRY(place_features(run, features, binned));
    return data_is_sparse(train) ? lay_out_sparse(run, &data, binned)
                                 : lay_out_dense(run, &data, binned);
}

const uint8_t *codes_of_place(const binned_data *binned, size_t place, uint8_t *buffer)
{
    if (!binned->cells)
        return binned->by_places + place * binned->rows;
    const fsp_data columns = binned->by_columns;
    size_t column = binned->places[place].column, end = data_row_start(&columns, column + 1);
    memset(buffer, binned->places[place].fill, binned->rows);
    for (size_t k = data_row_start(&columns, column); k < end; k++)
        buffer[columns.columns[k]] = columns.bytes[k];
    return buffer;
}

double threshold_after(const binned_data *binned, size_t place, size_t bin)
{
    return nextafter(matrix_row(binned->edges, binned->places[place].column)[bin], -DBL_MAX);
}
