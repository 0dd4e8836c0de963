#include "data/duplicates.h"

#include "base/random.h"

#include <string.h>

enum { NARROWEST_TABLE = 64 };

fsp_status find_originals(fsp_run *run, const fsp_data *data, size_t **originals)
{
    size_t size = data->features * (data->reals ? sizeof(double) : 1), slots = 2 * data->rows + 1;
    const char *values = data->reals ? (const char *)data->reals : (const char *)data->bytes;
    struct {
        uint64_t hash;
        size_t row_after; /* 0 for an empty slot */
    } * seen;
    TRY_SCRATCH(run, *originals, data->rows);
    arena mark = run->scratch;
    TRY_SCRATCH_ZEROS(run, seen, slots);
    for (size_t row = 0; row < data->rows; row++) {
        uint64_t hash = hash_bytes(values + row * size, size);
        size_t slot = hash % slots;
        while (seen[slot].row_after &&
               (seen[slot].hash != hash ||
                memcmp(values + (seen[slot].row_after - 1) * size, values + row * size, size) != 0))
            slot = (slot + 1) % slots;
        if (!seen[slot].row_after) {
            seen[slot].hash = hash;
            seen[slot].row_after = row + 1;
        }
        (*originals)[row] = seen[slot].row_after - 1;
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static int32_t root_of(int32_t *parents, int32_t group)
{
    while (parents[group] != group)
        group = parents[group] = parents[parents[group]];
    return group;
}

static int32_t group_of(const fsp_data *data, size_t row)
{
    return data->groups ? data->groups[row] : (int32_t)row;
}

fsp_status group_duplicates(fsp_run *run, const fsp_data *data, fsp_data *grouped, size_t *copies)
{
    *grouped = data_slice(data, 0, data->rows);
    *copies = 0;
    if (!data->width && data->features < NARROWEST_TABLE)
        return FSP_OK;

    size_t *originals;
    int32_t *parents, *groups;
    FSP_TRY(find_originals(run, data, &originals));
    TRY_SCRATCH(run, parents, data->rows);
    TRY_SCRATCH(run, groups, data->rows);
    for (size_t group = 0; group < data->rows; group++)
        parents[group] = (int32_t)group;
    for (size_t row = 0; row < data->rows; row++) {
        *copies += originals[row] != row;
        int32_t root = root_of(parents, group_of(data, row));
        parents[root] = root_of(parents, group_of(data, originals[row]));
    }
    for (size_t row = 0; row < data->rows; row++)
        groups[row] = root_of(parents, group_of(data, row));
    grouped->groups = groups;
    return FSP_OK;
}
