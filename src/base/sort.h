/* Sorting, ranking and selection of numbers. Records with several keys go to qsort instead.
 * No value may be NaN unless a function says so, and there are fewer than 2^30 of them. */
#pragma once

#include "base/run.h"

/* Working memory, which serves any number of sorts, one at a time. */
typedef struct sort_buffer {
    double *values;
    uint32_t *indices, *buckets, *starts;
} sort_buffer;

/* In scratch, for up to `capacity` values. */
FSP_MUST_USE fsp_status sort_buffer_new(fsp_run *run, size_t capacity, sort_buffer *buffer);

/* Both sort `values` into rising order, usually in linear time. `order` receives the index that
 * each had before; equal values stay in order of index. */
void sort_values(const sort_buffer *buffer, double *values, size_t count);
void sort_indices(const sort_buffer *buffer, double *values, size_t count, uint32_t *order);

typedef struct ranked {
    size_t index;
    double score;
} ranked;

/* All indices by falling score, in scratch. Equal scores rank by index; NaN counts as -infinity. */
FSP_MUST_USE fsp_status rank_by_score(fsp_run *run, const double *scores, size_t count,
                                      ranked **ranking);

/* The value that sorting would put at `place`. It is moved there, with none larger before it and
 * none smaller after it, in linear expected time. */
double select_value(double *values, size_t count, size_t place);
/* Reorders the values. Of an even count, it is halfway between the middle two. */
double median_of(double *values, size_t count);

typedef struct value_range {
    double low, high;
} value_range;

/* Of one value or more. */
value_range range_of(const double *values, size_t count);
