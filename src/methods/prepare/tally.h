/* The distinct values of a column, in rising order, and how often each occurs. */
#pragma once

#include "base/run.h"

typedef struct tally {
    size_t distinct;
    double *values;
    uint32_t *counts;

    double *spare; /* room for sorting */
    uint32_t *buckets;
} tally;

/* Room, in scratch, for columns of up to `rows` values. */
FSP_MUST_USE fsp_status tally_new(fsp_run *run, size_t rows, tally *result);
void tally_reals(tally *result, const double *column, size_t rows);
/* From the count of each of the 256 bytes. */
void tally_histogram(tally *result, const uint32_t *histogram);

typedef struct value_range {
    double low, high;
} value_range;

value_range range_of(const double *values, size_t count);
