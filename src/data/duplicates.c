#include "data/duplicates.h"

#include "base/random.h"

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

static size_t row_size(const fsp_data *data)
{
    return data->features * (data->reals ? sizeof(double) : 1);
}

static const char *row_values(const fsp_data *data, size_t row)
{
    return (data->reals ? (const char *)data->reals : (const char *)data->bytes) +
           row * row_size(data);
}

/* The slot that holds these values, or the empty one where they belong. */
static struct row_slot *find_slot(const row_set *set, const char *values)
{
    size_t size = row_size(set->data);
    uint64_t hash = hash_bytes(values, size);
    for (size_t index = hash % set->size;; index = (index + 1) % set->size) {
        struct row_slot *slot = &set->slots[index];
        if (!slot->row_after)
            slot->hash = hash;
        if (!slot->row_after ||
            (slot->hash == hash &&
             memcmp(row_values(set->data, slot->row_after - 1), values, size) == 0))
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
    if (!equal_rows_are_copies(source) || row_size(source) != row_size(other))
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
