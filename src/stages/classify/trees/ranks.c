/* A column is dealt into equally wide buckets, about one for each row, and an insertion sort
 * finishes. Pixels and codes, scaled or not, get a bucket for each value and are in order after the
 * first deal. Crowded buckets are dealt again, and in the end left to qsort: O(n log n) at worst.
 */
#include "stages/classify/trees/ranks.h"

#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_AT_ONCE = 8, CROWDED = 24, MOST_DEALS = 4 };

typedef struct column_sort {
    const double *values;
    uint32_t *buckets, *undealt; /* room for one entry a row */
} column_sort;

static int compare_rows(const void *a, const void *b, void *column)
{
    const double *values = column;
    double first = values[*(const uint32_t *)a], second = values[*(const uint32_t *)b];
    return (first > second) - (first < second);
}

/* `ends` has room for count + 1 entries for each of the deals that are left. */
static void deal(column_sort sort, uint32_t *rows, size_t count, uint32_t *ends, int deals_left)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double value = sort.values[rows[i]];
        low = low < value ? low : value;
        high = high > value ? high : value;
    }
    if (low == high)
        return;
    double scale = (double)(count - 1) / (high - low);
    if (deals_left == 0 || !isnormal(scale)) {
        qsort_r(rows, count, sizeof *rows, compare_rows, (void *)sort.values);
        return;
    }
    memset(ends, 0, (count + 1) * sizeof *ends);
    memcpy(sort.undealt, rows, count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        sort.buckets[i] = (uint32_t)((sort.values[rows[i]] - low) * scale);
        ends[sort.buckets[i] + 1]++;
    }
    for (size_t bucket = 0; bucket < count; bucket++)
        ends[bucket + 1] += ends[bucket];
    for (size_t i = 0; i < count; i++)
        rows[ends[sort.buckets[i]]++] = sort.undealt[i];
    for (size_t bucket = 0, begin = 0; bucket < count; begin = ends[bucket++])
        if (ends[bucket] - begin > CROWDED)
            deal(sort, rows + begin, ends[bucket] - begin, ends + count + 1, deals_left - 1);
}

static void insertion_sort(const double *values, uint32_t *rows, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t row = rows[i];
        size_t place = i;
        for (; place > 0 && values[rows[place - 1]] > values[row]; place--)
            rows[place] = rows[place - 1];
        rows[place] = row;
    }
}

/* A rank is the first position of its value plus the last. Masks stand in for branches, which
 * would be mispredicted at every change of value. */
static void write_ranks(column_sort sort, const uint32_t *order, uint32_t count, uint32_t *ranks)
{
    uint32_t *first = sort.buckets, start = 0, last = count - 1;
    first[0] = 0;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t rises = -(uint32_t)(sort.values[order[i]] > sort.values[order[i - 1]]);
        first[i] = start += (i - start) & rises;
    }
    for (uint32_t i = count; i-- > 0;) {
        ranks[order[i]] = first[i] + last;
        last += (i - 1 - last) & -(uint32_t)(first[i] == i);
    }
}

static void read_columns(const fsp_data *data, size_t first, size_t count, double *columns)
{
    for (size_t row = 0; row < data->rows; row++)
        for (size_t j = 0; j < count; j++)
            columns[j * data->rows + row] = value_at(data, row, first + j);
}

typedef struct ranking {
    const fsp_data *data;
    const feature_ranks *ranked;
} ranking;

static fsp_status rank_range(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const ranking *job = shared;
    size_t rows = job->data->rows;
    column_sort sort;
    double *columns;
    uint32_t *ends;
    TRY_SCRATCH(run, columns, min_size(COLUMNS_AT_ONCE, end - begin) * rows);
    TRY_SCRATCH(run, ends, MOST_DEALS * (rows + 1));
    TRY_SCRATCH(run, sort.buckets, rows);
    TRY_SCRATCH(run, sort.undealt, rows);
    for (size_t j = begin; j < end; j++) {
        size_t held = (j - begin) % COLUMNS_AT_ONCE;
        if (held == 0)
            read_columns(job->data, j, min_size(COLUMNS_AT_ONCE, end - j), columns);
        sort.values = columns + held * rows;
        uint32_t *order = job->ranked->order + j * rows;
        for (uint32_t row = 0; row < rows; row++)
            order[row] = row;
        deal(sort, order, rows, ends, MOST_DEALS);
        insertion_sort(sort.values, order, rows);
        write_ranks(sort, order, (uint32_t)rows, job->ranked->ranks + j * rows);
    }
    return run_poll(run);
}

fsp_status rank_features(fsp_run *run, const fsp_data *data, feature_ranks *ranked)
{
    TRY_SCRATCH(run, ranked->order, data->features * data->rows);
    TRY_SCRATCH(run, ranked->ranks, data->features * data->rows);
    ranking job = {data, ranked};
    size_t grain = COLUMNS_AT_ONCE * grain_for(COLUMNS_AT_ONCE * data->rows);
    return parallel_for(run, data->features, grain, rank_range, &job);
}
