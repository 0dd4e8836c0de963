/* A column is mapped linearly to whole keys, many more than it has rows, and those are sorted by a
 * radix sort of two digits. Pixels and codes, scaled or not, get a key for each value and are then
 * in order. Rows that crowd one key are sorted again, in the end by qsort, and an insertion sort
 * finishes: O(n) as a rule, and O(n log n) at worst. */
#include "methods/classify/trees/ranks.h"

#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_AT_ONCE = 8, ROWS_AHEAD = 16, BATCH = 4 };
enum { CROWDED = 24, MOST_PASSES = 4, MOST_DIGIT_BITS = 12 };

typedef struct column_sort {
    const double *values;
    uint32_t *keys, *spare; /* an entry a row */
    uint32_t *counts;       /* an entry for each value of both digits */
} column_sort;

static int compare_rows(const void *a, const void *b, void *column)
{
    const double *values = column;
    double first = values[*(const uint32_t *)a], second = values[*(const uint32_t *)b];
    return (first > second) - (first < second);
}

/* Rows go in batches, so that reads seldom wait for a write whose address is not yet known. */
void sort_by_digit(const uint32_t *keys, const uint32_t *from, size_t count, int shift,
                   uint32_t digits, uint32_t *ends, uint32_t *to)
{
    for (uint32_t digit = 0, below = 0; digit < digits; digit++)
        ends[digit] = below += ends[digit];
    for (; count >= BATCH; count -= BATCH) {
        uint32_t rows[BATCH], places[BATCH];
        for (size_t k = 0; k < BATCH; k++)
            places[k] = keys[rows[k] = from[count - 1 - k]] >> shift & (digits - 1);
        for (size_t k = 0; k < BATCH; k++)
            places[k] = --ends[places[k]];
        for (size_t k = 0; k < BATCH; k++)
            to[places[k]] = rows[k];
    }
    while (count-- > 0)
        to[--ends[keys[from[count]] >> shift & (digits - 1)]] = from[count];
}

static void sort_by_keys(column_sort sort, uint32_t *rows, size_t count, double low, double scale,
                         int bits)
{
    uint32_t digits = 1U << bits, *minor = sort.counts, *major = sort.counts + digits;
    memset(sort.counts, 0, 2 * digits * sizeof *sort.counts);
    for (size_t i = 0; i < count; i++)
        sort.spare[i] = sort.keys[rows[i]] = (uint32_t)((sort.values[rows[i]] - low) * scale);
    for (size_t i = 0; i < count; i++) {
        uint32_t key = sort.spare[i];
        minor[key & (digits - 1)]++;
        major[key >> bits]++;
    }
    sort_by_digit(sort.keys, rows, count, 0, digits, minor, sort.spare);
    sort_by_digit(sort.keys, sort.spare, count, bits, digits, major, rows);
}

/* Four chains of comparisons run side by side. */
static void find_range(const double *values, const uint32_t *rows, size_t count, double *low,
                       double *high)
{
    double lows[4], highs[4];
    for (size_t k = 0; k < 4; k++)
        lows[k] = highs[k] = values[rows[0]];
    for (size_t i = 0; i < count; i += 4) {
        for (size_t k = 0; k < 4; k++) {
            double value = values[rows[min_size(i + k, count - 1)]];
            lows[k] = lows[k] < value ? lows[k] : value;
            highs[k] = highs[k] > value ? highs[k] : value;
        }
    }
    *low = fmin(fmin(lows[0], lows[1]), fmin(lows[2], lows[3]));
    *high = fmax(fmax(highs[0], highs[1]), fmax(highs[2], highs[3]));
}

/* Leaves no row more than CROWDED places from where it belongs. */
static void sort_roughly(column_sort sort, uint32_t *rows, size_t count, int passes_left)
{
    double low, high;
    find_range(sort.values, rows, count, &low, &high);
    if (low == high)
        return;
    int bits = (int)min_size(MOST_DIGIT_BITS, (size_t)ilogb((double)count) / 2 + 4);
    double scale = (double)((1U << 2 * bits) - 1) / (high - low);
    if (passes_left == 0 || !isnormal(scale)) {
        qsort_r(rows, count, sizeof *rows, compare_rows, (void *)sort.values);
        return;
    }
    sort_by_keys(sort, rows, count, low, scale, bits);
    for (size_t begin = 0, end; begin + CROWDED < count; begin = end) {
        uint32_t key = sort.keys[rows[begin]];
        end = begin + 1;
        if (sort.keys[rows[begin + CROWDED]] != key)
            continue;
        while (end < count && sort.keys[rows[end]] == key)
            end++;
        sort_roughly(sort, rows + begin, end - begin, passes_left - 1);
    }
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
static void write_ranks(column_sort sort, const uint32_t *order, uint32_t count, uint32_t below,
                        uint32_t *ranks)
{
    uint32_t *first = sort.spare, start = 0, last = count - 1;
    first[0] = 0;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t rises = -(uint32_t)(sort.values[order[i]] > sort.values[order[i - 1]]);
        first[i] = start += (i - start) & rises;
    }
    for (uint32_t i = count; i-- > 0;) {
        ranks[order[i]] = 2 * below + first[i] + last;
        last += (i - 1 - last) & -(uint32_t)(first[i] == i);
    }
}

/* Lists the rows, those with the lowest value first if the column looks sparse, and returns how
 * many of those need no sorting. At least one row is left to sort. */
static uint32_t set_lowest_aside(column_sort sort, uint32_t *order, uint32_t count)
{
    for (uint32_t row = 0; row < count; row++)
        order[row] = row;
    if (sort.values[0] != sort.values[count / 2] && sort.values[0] != sort.values[count - 1])
        return 0;
    double usual = sort.values[0];
    uint32_t others = 0;
    for (uint32_t row = 0; row < count; row++) {
        if (sort.values[row] < usual)
            return 0;
        if (sort.values[row] > usual)
            sort.spare[others++] = row;
    }
    if (others == 0)
        return 0;
    for (uint32_t k = 0; k < others; k++)
        for (uint32_t row = sort.spare[k] + 1, end = k + 1 < others ? sort.spare[k + 1] : count;
             row < end; row++)
            order[row - k - 1] = row;
    memcpy(order + count - others, sort.spare, others * sizeof *order);
    return count - others;
}

static void rank_column(column_sort sort, uint32_t count, uint32_t *order, uint32_t *ranks)
{
    uint32_t lowest = set_lowest_aside(sort, order, count);
    for (uint32_t row = 0; lowest > 0 && row < count; row++)
        ranks[row] = lowest - 1;
    sort_roughly(sort, order + lowest, count - lowest, MOST_PASSES);
    insertion_sort(sort.values, order + lowest, count - lowest);
    write_ranks(sort, order + lowest, count - lowest, lowest, ranks);
}

static void read_columns(const fsp_data *data, size_t first, size_t count, double *columns)
{
    for (size_t row = 0; row < data->rows; row++) {
        /* Rows lie too far apart for the processor to foresee the next. */
        size_t ahead = min_size(row + ROWS_AHEAD, data->rows - 1) * data->features + first + count;
        __builtin_prefetch(data->reals ? (const void *)&data->reals[ahead - 1]
                                       : &data->bytes[ahead - 1]);
        for (size_t j = 0; j < count; j++)
            columns[j * data->rows + row] = value_at(data, row, first + j);
    }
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
    TRY_SCRATCH(run, columns, min_size(COLUMNS_AT_ONCE, end - begin) * rows);
    TRY_SCRATCH(run, sort.keys, rows);
    TRY_SCRATCH(run, sort.spare, rows);
    TRY_SCRATCH(run, sort.counts, 2 << MOST_DIGIT_BITS);
    for (size_t j = begin; j < end; j++) {
        size_t held = (j - begin) % COLUMNS_AT_ONCE;
        if (held == 0)
            read_columns(job->data, j, min_size(COLUMNS_AT_ONCE, end - j), columns);
        sort.values = columns + held * rows;
        rank_column(sort, (uint32_t)rows, job->ranked->order + j * rows,
                    job->ranked->ranks + j * rows);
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
