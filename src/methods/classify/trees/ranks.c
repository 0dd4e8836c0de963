#include "methods/classify/trees/ranks.h"

#include "base/parallel.h"
#include "base/sort.h"

enum { COLUMNS_AT_ONCE = 8 };

/* Lists the rows by rising value, and returns how many have the lowest. Those need no sorting,
 * which spares most of it in sparse data. The other values are left sorted at the front. */
static uint32_t sort_column(const sort_buffer *buffer, double *values, uint32_t count,
                            uint32_t *order, uint32_t *others)
{
    double lowest = range_of(values, count).low;
    uint32_t below = 0, above = 0;
    for (uint32_t row = 0; row < count; row++) {
        if (values[row] == lowest) {
            order[below++] = row;
        } else {
            values[above] = values[row];
            others[above++] = row;
        }
    }
    sort_indices(buffer, values, above, order + below);
    for (uint32_t i = below; i < count; i++)
        order[i] = others[order[i]];
    return below;
}

/* A rank is the first position of its value plus the last. Masks stand in for branches, which
 * would be mispredicted at every change of value. */
static void rank_column(const sort_buffer *buffer, double *values, uint32_t count, uint32_t *order,
                        uint32_t *ranks, uint32_t *spare)
{
    uint32_t below = sort_column(buffer, values, count, order, spare), above = count - below;
    for (uint32_t row = 0; row < count; row++)
        ranks[row] = below - 1;
    uint32_t *first = spare, start = 0, last = above - 1;
    first[0] = 0;
    for (uint32_t i = 1; i < above; i++)
        first[i] = start += (i - start) & -(uint32_t)(values[i] > values[i - 1]);
    for (uint32_t i = above; i-- > 0;) {
        ranks[order[below + i]] = 2 * below + first[i] + last;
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
    const feature_ranks *sorted;
} ranking;

static fsp_status rank_range(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const ranking *job = shared;
    size_t rows = job->data->rows;
    sort_buffer buffer;
    uint32_t *spare;
    double *columns;
    TRY_SCRATCH(run, columns, min_size(COLUMNS_AT_ONCE, end - begin) * rows);
    TRY_SCRATCH(run, spare, rows);
    FSP_TRY(sort_buffer_new(run, rows, &buffer));
    for (size_t j = begin; j < end; j++) {
        size_t held = (j - begin) % COLUMNS_AT_ONCE;
        if (held == 0)
            read_columns(job->data, j, min_size(COLUMNS_AT_ONCE, end - j), columns);
        rank_column(&buffer, columns + held * rows, (uint32_t)rows, job->sorted->order + j * rows,
                    job->sorted->ranks + j * rows, spare);
    }
    return run_poll(run);
}

fsp_status rank_features(fsp_run *run, const fsp_data *data, feature_ranks *sorted)
{
    TRY_SCRATCH(run, sorted->order, data->features * data->rows);
    TRY_SCRATCH(run, sorted->ranks, data->features * data->rows);
    ranking job = {data, sorted};
    size_t grain = COLUMNS_AT_ONCE * grain_for(COLUMNS_AT_ONCE * data->rows);
    return parallel_for(run, data->features, grain, rank_range, &job);
}
