/* A column with no more distinct values than bins gives each its own. Otherwise:
 *
 * By width, the training range is cut into equal parts.
 *
 * By frequency, each distinct value weighs min(its count, cap), where the cap is such that the
 * weights sum to bins * cap. They are laid end to end, and a value goes to the bin in which its
 * middle falls. Without heavy ties these are the quantiles; with them, a tie takes up one bin and
 * the other values share the rest, so no bin is empty. Edges lie halfway between values.
 *
 * A value outside the training range goes to the first or the last bin in use. */
#include "base/parallel.h"
#include "base/sort.h"
#include "methods/prepare/bins.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { BYTE_VALUES = UINT8_MAX + 1, BYTE_STRIP = 32, REAL_STRIP = 16, LONG_COLUMN = 1 << 16 };

typedef struct edge_search {
    const fsp_data *train;
    bin_strategy strategy;
    matrix edges;
    fsp_data by_columns; /* of sparse data */
} edge_search;

/* The distinct values of a column, in rising order, and how often each occurs. */
typedef struct value_counts {
    size_t distinct;
    double *values;
    uint32_t *counts;
} value_counts;

/* Sorts the values in place and leaves the distinct ones at their start. */
static value_counts count_reals(const sort_buffer *buffer, double *values, size_t rows,
                                uint32_t *counts)
{
    sort_values(buffer, values, rows);
    size_t last = 0;
    double previous = values[0];
    for (size_t i = 0; i < rows; i++) {
        last += values[i] > previous;
        values[last] = previous = values[i];
        counts[last] = (uint32_t)i + 1; /* for now, the rows up to and including this value */
    }
    for (size_t k = last; k > 0; k--)
        counts[k] -= counts[k - 1];
    return (value_counts){last + 1, values, counts};
}

/* Packs the counts of the bytes that occur to the start of the histogram. */
static value_counts count_bytes(uint32_t *histogram, double *values)
{
    size_t distinct = 0;
    for (int value = 0; value < BYTE_VALUES; value++) {
        uint32_t count = histogram[value];
        values[distinct] = value;
        histogram[distinct] = count;
        distinct += count > 0;
    }
    return (value_counts){distinct, values, histogram};
}

/* A hair short of the share, so that a value exactly on the edge stays above it in any unit. */
static double edge_between(double low, double high, double share)
{
    double edge = low + (high - low) * (share - 1e-10);
    return edge > low ? edge : nextafter(low, high);
}

static double edge_below(const value_counts *column, size_t index)
{
    return edge_between(column->values[index - 1], column->values[index], 0.5);
}

static void cut_by_width(value_range range, size_t bins, double *edges)
{
    for (size_t k = 1; k < bins; k++)
        edges[k - 1] = edge_between(range.low, range.high, (double)k / (double)bins);
}

/* The cap is rows / bins, of those that are left when the heavy ties have taken theirs. */
typedef struct weight_cap {
    size_t rows, bins;
} weight_cap;

static weight_cap find_cap(const value_counts *column, weight_cap all)
{
    for (weight_cap cap = all;;) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): not every bin can exceed the mean */
        uint32_t limit = (uint32_t)(cap.rows / cap.bins), heavy = 0, heavy_rows = 0;
        for (size_t i = 0; i < column->distinct; i++) {
            heavy += column->counts[i] > limit;
            heavy_rows += column->counts[i] > limit ? column->counts[i] : 0;
        }
        if (all.bins - heavy == cap.bins)
            return cap;
        cap = (weight_cap){all.rows - heavy_rows, all.bins - heavy};
    }
}

/* Weights are multiplied by cap.bins, which keeps them whole. */
static void cut_by_frequency(const value_counts *column, size_t rows, size_t bins, double *edges)
{
    weight_cap cap = find_cap(column, (weight_cap){rows, bins});
    size_t before = 0, bin = 1;
    for (size_t i = 0; i < column->distinct && bin < bins; i++) {
        size_t weight = min_size(column->counts[i] * cap.bins, cap.rows);
        if (2 * before + weight >= 2 * bin * cap.rows)
            edges[bin++ - 1] = edge_below(column, i);
        before += weight;
    }
}

static void cut_column(const edge_search *job, const value_counts *column, size_t feature)
{
    size_t bins = job->edges.columns + 1;
    double *edges = matrix_row(job->edges, feature);
    if (column->distinct <= bins)
        for (size_t k = 1; k < bins; k++)
            edges[k - 1] = k < column->distinct ? edge_below(column, k) : DBL_MAX;
    else if (job->strategy == BINS_BY_WIDTH)
        cut_by_width(range_of(column->values, column->distinct), bins, edges);
    else
        cut_by_frequency(column, job->train->rows, bins, edges);
}

static fsp_status cut_bytes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const edge_search *job = shared;
    size_t width = end - begin, features = job->train->features;
    uint32_t *histograms;
    double values[BYTE_VALUES];
    TRY_SCRATCH_ZEROS(run, histograms, width * BYTE_VALUES);
    for (size_t i = 0; i < job->train->rows; i++) {
        const uint8_t *row = job->train->bytes + i * features + begin;
        __builtin_prefetch(row + ROWS_AHEAD * features);
        for (size_t j = 0; j < width; j++)
            histograms[j * BYTE_VALUES + row[j]]++;
    }
    for (size_t j = 0; j < width; j++) {
        value_counts column = count_bytes(histograms + j * BYTE_VALUES, values);
        cut_column(job, &column, begin + j);
    }
    return FSP_OK;
}

/* Equal widths need no more sorting once the first rows have shown more values than bins. Counting
 * those rows loses only repeats and their order, which equal widths ignore. */
static void cut_real_column(const edge_search *job, double *values, size_t feature,
                            const sort_buffer *buffer, uint32_t *counts)
{
    size_t rows = job->train->rows, bins = job->edges.columns + 1;
    for (size_t seen = bins + bins / 2; job->strategy == BINS_BY_WIDTH && seen < rows; seen *= 4)
        if (count_reals(buffer, values, seen, counts).distinct > bins) {
            cut_by_width(range_of(values, rows), bins, matrix_row(job->edges, feature));
            return;
        }
    value_counts column = count_reals(buffer, values, rows, counts);
    cut_column(job, &column, feature);
}

static fsp_status cut_reals(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const edge_search *job = shared;
    size_t rows = job->train->rows, features = job->train->features, width = end - begin;
    matrix columns;
    sort_buffer buffer;
    uint32_t *counts;
    double *widened;
    TRY_SCRATCH(run, widened, width);
    FSP_TRY(matrix_new(run, width, rows, &columns));
    FSP_TRY(sort_buffer_new(run, rows, &buffer));
    TRY_SCRATCH(run, counts, rows);
    for (size_t i = 0; i < rows; i++) {
        size_t first = i * features + begin, ahead = min_size(i + ROWS_AHEAD, rows - 1) * features;
        __builtin_prefetch(data_address_of(job->train, ahead + begin));
        __builtin_prefetch(data_address_of(job->train, ahead + end - 1));
        const double *row = data_values_from(job->train, first, width, widened);
        for (size_t j = 0; j < width; j++)
            matrix_row(columns, j)[i] = row[j];
    }
    for (size_t j = 0; j < width; j++)
        cut_real_column(job, matrix_row(columns, j), begin + j, &buffer, counts);
    return FSP_OK;
}

/* The arrays have room for one more value. */
static void add_value(value_counts *column, double value, size_t count)
{
    size_t place = 0;
    while (place < column->distinct && column->values[place] < value)
        place++;
    if (place == column->distinct || column->values[place] != value) {
        size_t later = column->distinct++ - place;
        memmove(column->values + place + 1, column->values + place, later * sizeof(double));
        memmove(column->counts + place + 1, column->counts + place, later * sizeof(uint32_t));
        column->values[place] = value;
        column->counts[place] = 0;
    }
    column->counts[place] += (uint32_t)count;
}

static fsp_status cut_sparse(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const edge_search *job = shared;
    fsp_data strip = data_slice(&job->by_columns, begin, end - begin);
    size_t room = data_longest_row(&strip) + 1;
    sort_buffer buffer;
    double *values;
    uint32_t *counts;
    FSP_TRY(sort_buffer_new(run, room, &buffer));
    TRY_SCRATCH(run, values, room);
    TRY_SCRATCH(run, counts, room);
    for (size_t j = begin; j < end; j++) {
        stored_row stored = data_stored_row(&job->by_columns, j, values);
        memmove(values, stored.values, stored.count * sizeof *values);
        value_counts column = {0, values, counts};
        if (stored.count)
            column = count_reals(&buffer, values, stored.count, counts);
        if (stored.count < job->train->rows)
            add_value(&column, data_fill(job->train, j), job->train->rows - stored.count);
        cut_column(job, &column, j);
    }
    return FSP_OK;
}

fsp_status find_bin_edges(fsp_run *run, const fsp_data *train, bin_strategy strategy, matrix edges)
{
    edge_search job = {.train = train, .strategy = strategy, .edges = edges};
    if (data_is_sparse(train)) {
        arena mark = run->scratch;
        FSP_TRY(data_by_columns(run, train, &job.by_columns));
        size_t grain = grain_for(8 * data_stored(train) / train->features + edges.columns);
        FSP_TRY(parallel_for(run, train->features, grain, cut_sparse, &job));
        arena_rewind(&run->scratch, mark);
        return FSP_OK;
    }
    if (train->bytes)
        return parallel_for(run, train->features, BYTE_STRIP, cut_bytes, &job);
    size_t strip = train->rows > LONG_COLUMN ? 2 : max_size(REAL_STRIP, grain_for(8 * train->rows));
    return parallel_for(run, train->features, strip, cut_reals, &job);
}
