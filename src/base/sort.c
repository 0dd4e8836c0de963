/* A stable bucket sort. Values are distributed over buckets of equal width, about two for each.
 * Crowded buckets are distributed again, and one pass of insertion sort finishes the rest.
 *
 * Equal widths fail on infinities, and on values that span many orders of magnitude. Then each
 * bucket covers an equal number of representable doubles, which ends within twelve more levels. */
#include "base/sort.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

enum { BUCKETS_PER_VALUE = 2, CROWD = 24, EQUAL_WIDTH_LEVELS = 6 };

fsp_status sort_buffer_new(fsp_run *run, size_t capacity, sort_buffer *buffer)
{
    TRY_SCRATCH(run, buffer->values, capacity);
    TRY_SCRATCH(run, buffer->indices, capacity);
    TRY_SCRATCH(run, buffer->buckets, capacity);
    TRY_SCRATCH(run, buffer->starts, BUCKETS_PER_VALUE * capacity + 1);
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

/* The place of a value among all doubles. */
static uint64_t ordinal_of(double value)
{
    uint64_t bits;
    value += 0.0; /* -0 ties with 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

typedef struct bucket_rule {
    double low;
    double scale;   /* buckets per unit, if their widths are equal */
    uint64_t width; /* otherwise, doubles per bucket */
} bucket_rule;

static bucket_rule rule_for(value_range range, size_t buckets, int level)
{
    bucket_rule rule = {.low = range.low, .scale = (double)buckets / (range.high - range.low)};
    if (level >= EQUAL_WIDTH_LEVELS || !isnormal(rule.scale))
        rule.width = (ordinal_of(range.high) - ordinal_of(range.low)) / buckets + 1;
    return rule;
}

static uint32_t bucket_of(bucket_rule rule, double value)
{
    if (rule.width)
        return (uint32_t)((ordinal_of(value) - ordinal_of(rule.low)) / rule.width);
    return (uint32_t)(int32_t)((value - rule.low) * rule.scale);
}

/* Orders the values by bucket, and returns whether a bucket is crowded. */
static bool distribute(const sort_buffer *buffer, bucket_rule rule, double *values, size_t count,
                       uint32_t *order)
{
    uint32_t *next = buffer->starts, *buckets = buffer->buckets, start = 0, largest = 0;
    memset(next, 0, (BUCKETS_PER_VALUE * count + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++)
        buckets[i] = bucket_of(rule, values[i]);
    for (size_t i = 0; i < count; i++)
        next[buckets[i]]++;
    for (size_t b = 0; b <= BUCKETS_PER_VALUE * count; b++) {
        uint32_t size = next[b];
        next[b] = start;
        start += size;
        largest = size > largest ? size : largest;
    }
    memcpy(buffer->values, values, count * sizeof *values);
    if (order)
        memcpy(buffer->indices, order, count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        uint32_t place = next[buckets[i]]++;
        values[place] = buffer->values[i];
        if (order)
            order[place] = buffer->indices[i];
    }
    return largest > CROWD;
}

/* Leaves each value within CROWD places of its own. */
/* NOLINTNEXTLINE(misc-no-recursion): the head of the file bounds the depth */
static void sort_roughly(const sort_buffer *buffer, double *values, size_t count, uint32_t *order,
                         int level)
{
    value_range range = range_of(values, count);
    if (range.low == range.high)
        return;
    bucket_rule rule = rule_for(range, BUCKETS_PER_VALUE * count, level);
    if (!distribute(buffer, rule, values, count, order))
        return;
    for (size_t first = 0; first + CROWD < count;) {
        uint32_t bucket = bucket_of(rule, values[first]);
        size_t end = first + CROWD;
        while (end < count && bucket_of(rule, values[end]) == bucket)
            end++;
        bool crowded = end > first + CROWD;
        if (crowded)
            sort_roughly(buffer, values + first, end - first, order ? order + first : NULL,
                         level + 1);
        first = crowded ? end : first + 1;
    }
}

void sort_values(const sort_buffer *buffer, double *values, size_t count)
{
    if (count == 0)
        return;
    sort_roughly(buffer, values, count, NULL, 0);
    /* The two largest so far are ordered without a branch, which is all that most values need. */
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

void sort_indices(const sort_buffer *buffer, double *values, size_t count, uint32_t *order)
{
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    sort_roughly(buffer, values, count, order, 0);
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        uint32_t index = order[i];
        size_t place = i;
        for (; place > 0 && values[place - 1] > value; place--) {
            values[place] = values[place - 1];
            order[place] = order[place - 1];
        }
        values[place] = value;
        order[place] = index;
    }
}

fsp_status rank_by_score(fsp_run *run, const double *scores, size_t count, ranked **ranking)
{
    TRY_SCRATCH(run, *ranking, count);
    arena mark = run->scratch;
    sort_buffer buffer;
    double *keys;
    uint32_t *order;
    FSP_TRY(sort_buffer_new(run, count, &buffer));
    TRY_SCRATCH(run, keys, count);
    TRY_SCRATCH(run, order, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = isnan(scores[i]) ? INFINITY : -scores[i];
    sort_indices(&buffer, keys, count, order);
    for (size_t i = 0; i < count; i++)
        (*ranking)[i] = (ranked){order[i], scores[order[i]]};
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* Moves the values below the pivot to the front, without a branch, and returns their number. */
static size_t partition(double *values, size_t count, double pivot, bool or_equal)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += or_equal ? !(value > pivot) : value < pivot;
    }
    return below;
}

/* Quickselect. Values equal to the pivot are set aside together, so ties cost nothing. */
double select_value(double *values, size_t count, size_t place)
{
    random_stream pivots = {count};
    for (size_t begin = 0, end = count;;) {
        double pivot = values[begin + random_below(&pivots, end - begin)];
        size_t below = begin + partition(values + begin, end - begin, pivot, false);
        if (place < below) {
            end = below;
            continue;
        }
        begin = below + partition(values + below, end - below, pivot, true);
        if (place < begin)
            return pivot;
    }
}

double median_of(double *values, size_t count)
{
    double upper = select_value(values, count, count / 2);
    return count % 2 ? upper : (range_of(values, count / 2).high + upper) / 2;
}
