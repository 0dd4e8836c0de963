/* Every feature sorted once, for all the nodes of all the trees that grow on the data. */
#pragma once

#include "data/data.h"

static inline double value_at(const fsp_data *data, size_t row, size_t feature)
{
    size_t at = row * data->features + feature;
    return data->reals ? data->reals[at] : data->bytes[at];
}

/* Both arrays are features x rows. */
typedef struct feature_ranks {
    uint32_t *order; /* the rows by rising value */
    uint32_t *ranks; /* by row: twice the mean position of its value in that order */
} feature_ranks;

/* In scratch. */
FSP_MUST_USE fsp_status rank_features(fsp_run *run, const fsp_data *data, feature_ranks *sorted);
