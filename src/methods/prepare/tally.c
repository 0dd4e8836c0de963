/* Reals are dealt into equal-width buckets, about two for each value. Crowded buckets are dealt
 * again, and one pass of insertion finishes the rest, so the usual time is linear. */
#include "methods/prepare/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS_PER_VALUE = 2, CROWD = 24, MOST_DEALS = 6 };

fsp_status tally_new(fsp_run *run, size_t rows, tally *result)
{
    TRY_SCRATCH(run, result->values, rows + 1);
    TRY_SCRATCH(run, result->counts, rows + 1);
    TRY_SCRATCH(run, result->spare, rows);
    TRY_SCRATCH(run, result->buckets, BUCKETS_PER_VALUE * rows + 1);
    return FSP_OK;
}

value_range range_of(const double *values, size_t count)
{
    double low = values[0], high = values[0];
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t i = 0; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    return (value_range){low, high};
}

static int compare_reals(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int32_t bucket_of(double value, double low, double scale)
{
    return (int32_t)((value - low) * scale);
}

/* Orders the values by bucket, and returns whether a bucket is crowded. */
static bool deal(const tally *room, double *values, size_t count, double low, double scale)
{
    uint32_t *next = room->buckets, *homes = room->counts, start = 0, largest = 0;
    memset(next, 0, (BUCKETS_PER_VALUE * count + 1) * sizeof *next);
    memcpy(room->spare, values, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        homes[i] = (uint32_t)bucket_of(values[i], low, scale);
    for (size_t i = 0; i < count; i++)
        next[homes[i]]++;
    for (size_t b = 0; b <= BUCKETS_PER_VALUE * count; b++) {
        uint32_t size = next[b];
        next[b] = start;
        start += size;
        largest = size > largest ? size : largest;
    }
    for (size_t i = 0; i < count; i++)
        values[next[homes[i]]++] = room->spare[i];
    return largest > CROWD;
}

/* Leaves each value within CROWD places of its own. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEALS deep */
static void sort_roughly(const tally *room, double *values, size_t count, int deals)
{
    value_range range = range_of(values, count);
    if (range.low == range.high)
        return;
    double scale = (double)(BUCKETS_PER_VALUE * count) / (range.high - range.low);
    if (deals == MOST_DEALS || !isnormal(scale)) {
        qsort(values, count, sizeof *values, compare_reals);
        return;
    }
    if (!deal(room, values, count, range.low, scale))
        return;
    for (size_t first = 0; first + CROWD < count;) {
        int32_t bucket = bucket_of(values[first], range.low, scale);
        size_t end = first + CROWD;
        while (end < count && bucket_of(values[end], range.low, scale) == bucket)
            end++;
        bool crowded = end > first + CROWD;
        if (crowded)
            sort_roughly(room, values + first, end - first, deals + 1);
        first = crowded ? end : first + 1;
    }
}

/* The two largest so far are ordered without a branch, which is all that most values need. */
static void sort_by_insertion(double *values, size_t count)
{
    double largest = values[0];
    for (size_t i = 1; i < count; i++) {
        double value = values[i], smaller = value < largest ? value : largest;
        largest = largest < value ? value : largest;
        size_t place = i - 1;
        for (; place > 0 && values[place - 1] > smaller; place--)
            values[place] = values[place - 1];
        values[place] = smaller;
    }
    values[count - 1] = largest;
}

void tally_reals(tally *result, const double *column, size_t rows)
{
    double *values = memcpy(result->values, column, rows * sizeof *column);
    sort_roughly(result, values, rows, 0);
    sort_by_insertion(values, rows);

    uint32_t *ends = result->buckets;
    size_t last = 0;
    double previous = values[0];
    for (size_t i = 0; i < rows; i++) {
        last += values[i] > previous;
        values[last] = previous = values[i];
        ends[last + 1] = (uint32_t)i + 1;
    }
    ends[0] = 0;
    result->distinct = last + 1;
    for (size_t k = 0; k <= last; k++)
        result->counts[k] = ends[k + 1] - ends[k];
}

void tally_histogram(tally *result, const uint32_t *histogram)
{
    size_t distinct = 0;
    for (int value = 0; value <= UINT8_MAX; value++) {
        result->values[distinct] = value;
        result->counts[distinct] = histogram[value];
        distinct += histogram[value] > 0;
    }
    result->distinct = distinct;
}
