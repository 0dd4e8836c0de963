#include "data/duplicates.h"

#include "base/random.h"
#include "data/coincidence.h"
#include "data/near_copies.h"
#include "data/values.h"

#include <math.h>
#include <string.h>

/* Rows with fewer values besides 0 are often equal by chance. So are those of a narrow table,
 * unless coincidence.h finds that they are not. */
enum { NARROWEST_WIDE_TABLE = 64, FEWEST_IN_WIDE_ROW = 8, FEWEST_IN_NARROW_ROW = 2 };

/* An open hash table of the distinct rows of a data set. */
typedef struct row_set {
    const fsp_data *data;
    size_t size;
    struct row_slot {
        uint64_t hash;
        size_t row_after; /* 0 if the slot is empty */
    } * slots;
    /* Room for two rows, unless all that are compared are dense and of one type. */
    struct entry {
        double value;
        int64_t column;
    } * sought, *held;
} row_set;

typedef struct row_bytes {
    const void *bytes;
    size_t size;
} row_bytes;

/* The bytes by which a row is compared: the row as it is stored or, given `room`, a list of its
 * values that differ from the fill. That list is the same in every form of storage. */
static row_bytes row_values(const fsp_data *data, size_t row, struct entry *room)
{
    size_t first = data_row_start(data, row), end = data_row_start(data, row + 1), count = 0;
    if (!room)
        return (row_bytes){data_address_of(data, first),
                           (end - first) * value_size(data_type(data))};
    for (size_t k = first; k < end; k++) {
        size_t column = data->columns ? (size_t)data->columns[k] : k - first;
        double value = data_value_at(data, k);
        if (value != data_fill(data, column))
            room[count++] = (struct entry){value, (int64_t)column};
    }
    return (row_bytes){room, count * sizeof *room};
}

static bool are_equal(row_bytes a, row_bytes b)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): data always has values */
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* The slot that holds this row, or the empty one where it belongs. */
static struct row_slot *find_slot(const row_set *set, const fsp_data *data, size_t row)
{
    row_bytes sought = row_values(data, row, set->sought);
    uint64_t hash = hash_bytes(sought.bytes, sought.size);
    for (size_t index = hash % set->size;; index = (index + 1) % set->size) {
        struct row_slot *slot = &set->slots[index];
        if (!slot->row_after)
            slot->hash = hash;
        if (!slot->row_after ||
            (slot->hash == hash &&
             are_equal(row_values(set->data, slot->row_after - 1, set->held), sought)))
            return slot;
    }
}

/* The rows of `other` may then be looked up. */
static fsp_status index_rows(fsp_run *run, const fsp_data *data, const fsp_data *other,
                             row_set *set, size_t **originals)
{
    *set = (row_set){.data = data, .size = 2 * data->rows + 1};
    TRY_SCRATCH(run, *originals, data->rows);
    TRY_SCRATCH_ZEROS(run, set->slots, set->size);
    if (data_is_sparse(data) || data_is_sparse(other) || data_type(data) != data_type(other)) {
        size_t longest = max_size(data_longest_row(data), data_longest_row(other));
        TRY_SCRATCH(run, set->sought, longest);
        TRY_SCRATCH(run, set->held, longest);
    }
    for (size_t row = 0; row < data->rows; row++) {
        struct row_slot *slot = find_slot(set, data, row);
        if (!slot->row_after)
            slot->row_after = row + 1;
        (*originals)[row] = slot->row_after - 1;
    }
    return FSP_OK;
}

fsp_status find_originals(fsp_run *run, const fsp_data *data, size_t **originals)
{
    row_set set;
    return index_rows(run, data, data, &set, originals);
}

static bool is_narrow_table(const fsp_data *data)
{
    return !data->width && data->features < NARROWEST_WIDE_TABLE;
}

/* Whether the row has enough values other than 0 for an equal row to be taken for its copy. */
static bool is_distinctive(const fsp_data *data, size_t row)
{
    size_t non_zeros = 0,
           fewest = is_narrow_table(data) ? FEWEST_IN_NARROW_ROW : FEWEST_IN_WIDE_ROW;
    for (size_t k = data_row_start(data, row);
         k < data_row_start(data, row + 1) && non_zeros < fewest; k++)
        non_zeros += fabs(data_value_at(data, k)) > 0;
    return data->width || data->fill || non_zeros == fewest;
}

/* For each row of `other`, in scratch, the row of `source` that it copies, or NO_ORIGINAL. If the
 * two are the same, that is another row. */
static fsp_status find_copies(fsp_run *run, const fsp_data *source, const fsp_data *other,
                              size_t **copied)
{
    row_set set;
    size_t *originals;
    bool *is_repeated, by_chance = false;
    FSP_TRY(index_rows(run, source, other, &set, &originals));
    TRY_SCRATCH(run, *copied, other->rows);
    TRY_SCRATCH_ZEROS(run, is_repeated, source->rows);
    for (size_t row = 0; row < other->rows; row++) {
        size_t after =
            other == source ? originals[row] + 1 : find_slot(&set, other, row)->row_after;
        bool repeats = after && (other != source || after != row + 1) && is_distinctive(other, row);
        (*copied)[row] = repeats ? after - 1 : NO_ORIGINAL;
        if (repeats)
            is_repeated[after - 1] = true;
    }
    if (is_narrow_table(source))
        FSP_TRY(repeats_are_chance(run, source, originals, is_repeated, other->rows, &by_chance));
    for (size_t row = 0; by_chance && row < other->rows; row++)
        (*copied)[row] = NO_ORIGINAL;
    return find_near_copies(run, source, other, *copied);
}

fsp_status count_copied_rows(fsp_run *run, const fsp_data *source, const fsp_data *other,
                             size_t *copies)
{
    *copies = 0;
    if (source->features != other->features)
        return FSP_OK;
    size_t *copied;
    FSP_TRY(find_copies(run, source, other, &copied));
    for (size_t row = 0; row < other->rows; row++)
        *copies += copied[row] != NO_ORIGINAL;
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
    size_t *copied, ids = data_group_bound(data);
    int32_t *parents, *groups;
    arena start = run->scratch;
    TRY_SCRATCH(run, groups, data->rows);
    arena mark = run->scratch;
    FSP_TRY(find_copies(run, data, data, &copied));
    TRY_SCRATCH(run, parents, ids);
    for (size_t group = 0; group < ids; group++)
        parents[group] = (int32_t)group;
    for (size_t row = 0; row < data->rows; row++) {
        if (copied[row] == NO_ORIGINAL)
            continue;
        ++*copies;
        int32_t root = root_of(parents, data_group(data, row));
        parents[root] = root_of(parents, data_group(data, copied[row]));
    }
    for (size_t row = 0; row < data->rows; row++)
        groups[row] = root_of(parents, data_group(data, row));
    if (*copies)
        grouped->groups = groups;
    arena_rewind(&run->scratch, *copies ? mark : start);
    return FSP_OK;
}
