/* From a file's entries, in any order, to compressed sparse rows. */
#pragma once

#include "data/values.h"

/* It lives in scratch. */
typedef struct sparse_builder sparse_builder;

/* For data whose sizes are set, with room for `most` entries of reals or floats. Refuses sizes past
 * the limits, or past the memory. */
FSP_MUST_USE fsp_status sparse_begin(fsp_run *run, fsp_data *data, value_type type, size_t most,
                                     sparse_builder **builder);
/* Both indices count from 0. Refuses those outside the data, and values that it may not hold. */
FSP_MUST_USE fsp_status sparse_add(fsp_run *run, sparse_builder *builder, size_t row, size_t column,
                                   double value);
/* Gives the data its values. Entries at one place add up. The result is dense if more than half of
 * all values are stored, and with `narrow` it is bytes if they fit. */
FSP_MUST_USE fsp_status sparse_finish(fsp_run *run, sparse_builder *builder, bool narrow);
