/* The loop of the stages that change values and leave them where they are. Sparse data stays sparse
 * and floats stay floats; the arithmetic is in doubles, and bytes become doubles. */
#pragma once

#include "pipeline/interface/stage.h"

/* Writes a new value for each that the row stores. `result` may be where the row's values are. */
typedef void (*row_mapper)(const void *shared, stored_row row, double *result);

/* For a new value that depends on the old one and its column alone, so `map` may be given
 * the sparse values of several rows at once. What 0 turns into is the output's fill. */
FSP_MUST_USE fsp_status map_values(fsp_run *run, const fsp_data *input, row_mapper map,
                                   const void *shared, fsp_data *output);
/* For new values that depend on the whole row, where 0 counts for nothing and stays 0. A fill would
 * come out differently in each row, so data that has one is made dense. */
FSP_MUST_USE fsp_status scale_rows(fsp_run *run, const fsp_data *input, row_mapper map,
                                   const void *shared, fsp_data *output);

/* Scales the values to Euclidean length 1, unless all are 0. */
void scale_to_unit(const double *values, size_t count, double *result);
