#include "methods/classify/trees/ranks.h"

#include "base/parallel.h"
#include "base/sort.h"

#include <string.h>

enum { COLUMNS_AT_ONCE = 8, WRITES_PER_LOOKUP = 12 };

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
            columns[j * data->rows + row] = data_value_at(data, row * data->features + first + j);
}

/* Notes what follows from a value's lying at the positions from `first` to `last`. */
static void note_value(const feature_ranks *sorted, size_t feature, size_t first, size_t last)
{
    size_t rows = sorted->data->rows;
    if (first == 0)
        sorted->above_lowest[feature] = (uint32_t)(rows - 1 - last);
    if (first <= rows / 2 && rows / 2 <= last)
        sorted->off_median[feature] = (uint32_t)(rows - 1 - (last - first));
}

static void note_value_at(const feature_ranks *sorted, size_t feature, size_t position)
{
    size_t rows = sorted->data->rows, first = position;
    const uint32_t *order = sorted->order + feature * rows, *ranks = sorted->ranks + feature * rows;
    uint32_t rank = ranks[order[position]];
    for (size_t step = position; step > 0; step /= 2)
        while (first >= step && ranks[order[first - step]] == rank)
            first -= step;
    note_value(sorted, feature, first, rank - first);
}

static fsp_status rank_dense(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const feature_ranks *sorted = shared;
    size_t rows = sorted->data->rows;
    sort_buffer buffer;
    uint32_t *spare;
    double *columns;
    TRY_SCRATCH(run, columns, min_size(COLUMNS_AT_ONCE, end - begin) * rows);
    TRY_SCRATCH(run, spare, rows);
    FSP_TRY(sort_buffer_new(run, rows, &buffer));
    for (size_t j = begin; j < end; j++) {
        size_t held = (j - begin) % COLUMNS_AT_ONCE;
        if (held == 0)
            read_columns(sorted->data, j, min_size(COLUMNS_AT_ONCE, end - j), columns);
        rank_column(&buffer, columns + held * rows, (uint32_t)rows, sorted->order + j * rows,
                    sorted->ranks + j * rows, spare);
        note_value_at(sorted, j, 0);
        note_value_at(sorted, j, rows / 2);
    }
    return run_poll(run);
}

/* `values` are those of the feature's entries and the fill, sorted. The fill came last in `order`,
 * and takes up a position for each absent row, which may be none. */
static void rank_entries(const feature_ranks *sorted, size_t feature, const int32_t *rows,
                         const double *values, const uint32_t *order)
{
    const fsp_data *data = sorted->data;
    size_t count = entry_count(sorted, feature), first = 0;
    ranked_entry *entry = sorted->entries + sorted->starts[feature];
    for (size_t i = 0, end = 0; i <= count;) {
        while (end <= count && values[end] == values[i])
            end++;
        bool is_fill = order[end - 1] == count;
        size_t equal = end - i + (is_fill ? data->rows - count - 1 : 0);
        /* A fill that no row has gets a rank that no row has. */
        uint32_t rank = equal ? (uint32_t)(2 * first + equal - 1) : UINT32_MAX;
        if (equal)
            note_value(sorted, feature, first, first + equal - 1);
        if (is_fill)
            sorted->fill_ranks[feature] = rank;
        for (; i < end - is_fill; i++) {
            uint32_t row = (uint32_t)rows[order[i]];
            *entry++ = (ranked_entry){row, (uint32_t)feature, rank};
            sorted->stored_ranks[place_of(data, row, feature) - data_row_start(data, 0)] = rank;
        }
        i = end;
        first += equal;
    }
}

typedef struct sparse_ranking {
    const feature_ranks *sorted;
    fsp_data by_columns;
} sparse_ranking;

static fsp_status rank_sparse(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const sparse_ranking *job = shared;
    fsp_data columns = data_slice(&job->by_columns, begin, end - begin);
    size_t room = data_longest_row(&columns) + 1;
    sort_buffer buffer;
    uint32_t *order;
    double *values;
    TRY_SCRATCH(run, values, room);
    TRY_SCRATCH(run, order, room);
    FSP_TRY(sort_buffer_new(run, room, &buffer));
    for (size_t j = begin; j < end; j++) {
        stored_row column = data_stored_row(&job->by_columns, j, values);
        memmove(values, column.values, column.count * sizeof *values);
        values[column.count] = data_fill(job->sorted->data, j);
        sort_indices(&buffer, values, column.count + 1, order);
        rank_entries(job->sorted, j, column.columns, values, order);
    }
    return run_poll(run);
}

static fsp_status rank_stored_values(fsp_run *run, const fsp_data *data, feature_ranks *sorted)
{
    int64_t *starts;
    TRY_SCRATCH(run, starts, data->features + 1);
    TRY_SCRATCH(run, sorted->entries, data_stored(data));
    TRY_SCRATCH(run, sorted->stored_ranks, data_stored(data));
    TRY_SCRATCH(run, sorted->fill_ranks, data->features);
    arena mark = run->scratch;
    sparse_ranking job = {.sorted = sorted};
    FSP_TRY(data_by_columns(run, data, &job.by_columns));
    sorted->starts =
        memcpy(starts, job.by_columns.row_starts, (data->features + 1) * sizeof *starts);
    FSP_TRY(parallel_for(run, data->features, grain_for(8 + data_stored(data) / data->features),
                         rank_sparse, &job));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status rank_features(fsp_run *run, const fsp_data *data, feature_ranks *sorted)
{
    *sorted = (feature_ranks){.data = data};
    TRY_SCRATCH(run, sorted->above_lowest, data->features);
    TRY_SCRATCH(run, sorted->off_median, data->features);
    if (data_is_sparse(data))
        return rank_stored_values(run, data, sorted);
    TRY_SCRATCH(run, sorted->order, data->features * data->rows);
    TRY_SCRATCH(run, sorted->ranks, data->features * data->rows);
    size_t grain = COLUMNS_AT_ONCE * grain_for(COLUMNS_AT_ONCE * data->rows);
    return parallel_for(run, data->features, grain, rank_dense, sorted);
}

const uint32_t *spread_ranks(const feature_ranks *sorted, size_t feature, const uint32_t *rows,
                             size_t count, uint32_t *buffer)
{
    uint32_t fill = sorted->fill_ranks[feature];
    if (entry_count(sorted, feature) > WRITES_PER_LOOKUP * count) {
        size_t first = data_row_start(sorted->data, 0);
        for (size_t i = 0; i < count; i++) {
            size_t place = place_of(sorted->data, rows[i], feature);
            buffer[rows[i]] = place == SIZE_MAX ? fill : sorted->stored_ranks[place - first];
        }
        return buffer;
    }
    for (size_t i = 0; i < count; i++)
        buffer[rows[i]] = fill;
    for (int64_t k = sorted->starts[feature]; k < sorted->starts[feature + 1]; k++)
        buffer[sorted->entries[k].row] = sorted->entries[k].rank;
    return buffer;
}
