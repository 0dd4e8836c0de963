/* Every feature sorted once, for all the nodes of all the trees that grow on the data. A value's
 * rank is twice its mean position in that order, whether the data is dense or sparse. */
#pragma once

#include "data/values.h"

/* Where a sparse row stores a column, or SIZE_MAX. */
static inline size_t place_of(const fsp_data *data, size_t row, size_t feature)
{
    size_t place = data_row_start(data, row), count = data_row_start(data, row + 1) - place;
    for (; count > 1; count -= count / 2)
        place += (size_t)data->columns[place + count / 2] <= feature ? count / 2 : 0;
    return count && (size_t)data->columns[place] == feature ? place : SIZE_MAX;
}

/* In sparse data, the row after the last stands for all those that do not store the feature. */
static inline double value_at(const fsp_data *data, size_t row, size_t feature)
{
    if (!data_is_sparse(data))
        return data_value_at(data, row * data->features + feature);
    size_t place = row < data->rows ? place_of(data, row, feature) : SIZE_MAX;
    return place == SIZE_MAX ? data_fill(data, feature) : data_value_at(data, place);
}

typedef struct ranked_entry {
    uint32_t row, feature, rank;
} ranked_entry;

typedef struct feature_ranks {
    const fsp_data *data;

    /* Dense data alone. Both are features x rows. */
    uint32_t *order; /* the rows by rising value */
    uint32_t *ranks; /* by row */

    /* Sparse data alone. */
    ranked_entry *entries;  /* what it stores, by feature and then by rising value */
    const int64_t *starts;  /* of each feature in `entries`, and the end */
    uint32_t *fill_ranks;   /* by feature */
    uint32_t *stored_ranks; /* in the order of the data's own values */

    /* By feature: how many rows exceed its lowest value, and how many differ from its median. */
    uint32_t *above_lowest, *off_median;

    uint64_t *weighted; /* optional; see weighted_ranks.h */
} feature_ranks;

/* In scratch. */
FSP_MUST_USE fsp_status rank_features(fsp_run *run, const fsp_data *data, feature_ranks *sorted);

static inline size_t entry_count(const feature_ranks *sorted, size_t feature)
{
    return (size_t)(sorted->starts[feature + 1] - sorted->starts[feature]);
}

const uint32_t *spread_ranks(const feature_ranks *sorted, size_t feature, const uint32_t *rows,
                             size_t count, uint32_t *buffer);

/* A feature's ranks by row, right for the listed rows at least: in place, or spread in `buffer`,
 * which has room for all rows. */
static inline const uint32_t *ranks_for(const feature_ranks *sorted, size_t feature,
                                        const uint32_t *rows, size_t count, uint32_t *buffer)
{
    return sorted->ranks ? sorted->ranks + feature * sorted->data->rows
                         : spread_ranks(sorted, feature, rows, count, buffer);
}
