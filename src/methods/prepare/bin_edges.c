/* A column with no more distinct values than bins gives each its own. Otherwise:
 *
 * By width, the training range is cut into equal parts.
 *
 * By frequency, each distinct value weighs min(its count, cap), where the cap is such that the
 * weights sum to bins * cap. They are laid end to end, and a value goes to the bin in which its
 * middle falls. Without heavy ties these are the quantiles; with them, a tie takes up one bin and
 * the other values share the rest, so no bin is empty. Edges lie halfway between values. */
#include "base/parallel.h"
#include "methods/prepare/bins.h"
#include "methods/prepare/tally.h"

#include <float.h>
#include <math.h>

enum { BYTE_VALUES = UINT8_MAX + 1, BYTE_STRIP = 32, REAL_STRIP = 16, LONG_COLUMN = 1 << 16 };

typedef struct edge_search {
    const fsp_data *train;
    bin_strategy strategy;
    matrix edges;
} edge_search;

/* A hair short of the share, so that a value exactly on the edge stays above it in any unit. */
static double edge_between(double low, double high, double share)
{
    double edge = low + (high - low) * (share - 1e-10);
    return edge > low ? edge : nextafter(low, high);
}

static double edge_below(const tally *column, size_t index)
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

static weight_cap find_cap(const tally *column, weight_cap all)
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
static void cut_by_frequency(const tally *column, size_t rows, size_t bins, double *edges)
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

static void cut_column(const edge_search *job, const tally *column, size_t feature)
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
    tally column;
    TRY_SCRATCH_ZEROS(run, histograms, width * BYTE_VALUES);
    FSP_TRY(tally_new(run, BYTE_VALUES, &column));
    for (size_t i = 0; i < job->train->rows; i++) {
        const uint8_t *row = job->train->bytes + i * features + begin;
        __builtin_prefetch(row + ROWS_AHEAD * features);
        for (size_t j = 0; j < width; j++)
            histograms[j * BYTE_VALUES + row[j]]++;
    }
    for (size_t j = 0; j < width; j++) {
        tally_histogram(&column, histograms + j * BYTE_VALUES);
        cut_column(job, &column, begin + j);
    }
    return FSP_OK;
}

/* Equal widths need no sorting once the first rows have shown more values than bins. */
static void cut_real_column(const edge_search *job, const double *values, size_t feature,
                            tally *column)
{
    size_t rows = job->train->rows, bins = job->edges.columns + 1;
    for (size_t seen = bins + bins / 2; job->strategy == BINS_BY_WIDTH && seen < rows; seen *= 4) {
        tally_reals(column, values, seen);
        if (column->distinct > bins) {
            cut_by_width(range_of(values, rows), bins, matrix_row(job->edges, feature));
            return;
        }
    }
    tally_reals(column, values, rows);
    cut_column(job, column, feature);
}

static fsp_status cut_reals(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const edge_search *job = shared;
    size_t rows = job->train->rows, features = job->train->features, width = end - begin;
    matrix columns;
    tally column;
    FSP_TRY(matrix_new(run, width, rows, &columns));
    FSP_TRY(tally_new(run, rows, &column));
    for (size_t i = 0; i < rows; i++) {
        const double *row = job->train->reals + i * features + begin;
        __builtin_prefetch(row + ROWS_AHEAD * features);
        __builtin_prefetch(row + ROWS_AHEAD * features + width - 1);
        for (size_t j = 0; j < width; j++)
            matrix_row(columns, j)[i] = row[j];
    }
    for (size_t j = 0; j < width; j++)
        cut_real_column(job, matrix_row(columns, j), begin + j, &column);
    return FSP_OK;
}

fsp_status find_bin_edges(fsp_run *run, const fsp_data *train, bin_strategy strategy, matrix edges)
{
    edge_search job = {train, strategy, edges};
    if (train->bytes)
        return parallel_for(run, train->features, BYTE_STRIP, cut_bytes, &job);
    size_t strip = train->rows > LONG_COLUMN ? 2 : max_size(REAL_STRIP, grain_for(8 * train->rows));
    return parallel_for(run, train->features, strip, cut_reals, &job);
}
