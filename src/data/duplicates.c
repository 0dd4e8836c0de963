#include "data/duplicates.h"

#include "base/random.h"
#include "data/values.h"

#include <string.h>

enum { NARROWEST_TABLE = 64 };

/* An open hash table of the distinct rows of a data set. */
typedef struct row_set {
    const fsp_data *data;
    size_t size;
    struct row_slot {
        uint64_t hash;
        size_t row_after; /* 0 if the slot is empty */
    } * slots;
} row_set;

/* A row's stored values, and their columns if it is sparse. */
typedef struct row_bytes {
    const void *values, *columns;
    size_t count;
} row_bytes;

static row_bytes row_values(const fsp_data *data, size_t row)
{
    size_t first = data_row_start(data, row);
    return (row_bytes){data_address_of(data, first), data->columns ? data->columns + first : NULL,
                       data_row_start(data, row + 1) - first};
}

static bool are_equal(row_bytes a, row_bytes b, size_t size)
{
    return a.count == b.count && memcmp(a.values, b.values, a.count * size) == 0 &&
           (!a.columns || memcmp(a.columns, b.columns, a.count * sizeof(int32_t)) == 0);
}

/* The slot that holds this row, or the empty one where it belongs. */
static struct row_slot *find_slot(const row_set *set, row_bytes row)
{
    size_t size = value_size(data_type(set->data));
    uint64_t hash = hash_bytes(row.values, row.count * size);
    if (row.columns)
        hash = seed_mix(hash, hash_bytes(row.columns, row.count * sizeof(int32_t)));
    for (size_t index = hash % set->size;; index = (index + 1) % set->size) {
        struct row_slot *slot = &set->slots[index];
        if (!slot->row_after)
            slot->hash = hash;
        if (!slot->row_after || (slot->hash == hash &&
                                 are_equal(row_values(set->data, slot->row_after - 1), row, size)))
            return slot;
    }
}

static fsp_status index_rows(fsp_run *run, const fsp_data *data, row_set *set, size_t **originals)
{
    *set = (row_set){.data = data, .size = 2 * data->rows + 1};
    TRY_SCRATCH(run, *originals, data->rows);
    TRY_SCRATCH_ZEROS(run, set->slots, set->size);
    for (size_t row = 0; row < data->rows; row++) {
        struct row_slot *slot = find_slot(set, row_values(data, row));
        if (!slot->row_after)
            slot->row_after = row + 1;
        (*originals)[row] = slot->row_after - 1;
    }
    return FSP_OK;
}

fsp_status find_originals(fsp_run *run, const fsp_data *data, size_t **originals)
{
    row_set set;
    return index_rows(run, data, &set, originals);
}

static bool equal_rows_are_copies(const fsp_data *data)
{
    return data->width || data->features >= NARROWEST_TABLE;
}

fsp_status count_copied_rows(fsp_run *run, const fsp_data *source, const fsp_data *other,
                             size_t *copies)
{
    *copies = 0;
    if (!equal_rows_are_copies(source) || source->features != other->features ||
        data_type(source) != data_type(other) || data_is_sparse(source) != data_is_sparse(other))
        return FSP_OK;
    row_set set;
    size_t *originals;
    FSP_TRY(index_rows(run, source, &set, &originals));
    for (size_t row = 0; row < other->rows; row++)
        *copies += find_slot(&set, row_values(other, row))->row_after != 0;
    return FSP_OK;
}

static int32_t root_of(int32_t *parents, size_t id)
{
    int32_t group = (int32_t)id;
    while (parents[group] != group)
        group = parents[group] = parents[parents[group]];
    return group;
}

fsp_status group_duplicates(fsp_run *run, const fsp_data *data, fsp_data *grouped, size_t *copies)
{
    *grouped = data_slice(data, 0, data->rows);
    *copies = 0;
    if (!equal_rows_are_copies(data))
        return FSP_OK;

    size_t *originals, ids = data_group_bound(data);
    int32_t *parents, *groups;
    FSP_TRY(find_originals(run, data, &originals));
    TRY_SCRATCH(run, parents, ids);
    TRY_SCRATCH(run, groups, data->rows);
    for (size_t group = 0; group < ids; group++)
        parents[group] = (int32_t)group;
    for (size_t row = 0; row < data->rows; row++) {
        *copies += originals[row] != row;
        int32_t root = root_of(parents, data_group(data, row));
        parents[root] = root_of(parents, data_group(data, originals[row]));
    }
    for (size_t row = 0; row < data->rows; row++)
        groups[row] = root_of(parents, data_group(data, row));
    grouped->groups = groups;
    return FSP_OK;
}
