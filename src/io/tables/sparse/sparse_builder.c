/* Entries are kept as they come. Most files list them in order, and then nothing is moved. */
#include "io/tables/sparse/sparse_builder.h"

#include "base/memory.h"
#include "io/tables/formats.h"

#include <stdlib.h>

enum { POLL_EVERY = 1 << 20 };

struct sparse_builder {
    fsp_data *data;
    fsp_data draft;       /* owns the arrays */
    sparse_arrays arrays; /* until they are finished, row_starts[i + 1] counts row i's entries */
    int32_t *rows;        /* of each entry; NULL as long as they have come row by row */
    size_t count, most, last_row;
};

static void free_draft(void *draft)
{
    arena_free(&((fsp_data *)draft)->memory);
}

static fsp_status check_memory(fsp_run *run, const fsp_data *data, size_t entries, size_t size)
{
    double bytes = (double)entries * (double)size + (double)data->rows * sizeof(int64_t);
    return memory_check(run, bytes, "use fewer rows or features");
}

fsp_status sparse_begin(fsp_run *run, fsp_data *data, value_type type, size_t most,
                        sparse_builder **builder)
{
    FSP_TRY(data_check_sparse_size(run, data->rows, data->features, most));
    FSP_TRY(check_memory(run, data, most, value_size(type) + sizeof(int32_t)));
    sparse_builder *made;
    TRY_SCRATCH(run, made, 1);
    *made = (sparse_builder){data, {.rows = data->rows, .features = data->features}, .most = most};
    FSP_TRY(arena_adopt(run, &run->scratch, &made->draft, free_draft));
    FSP_TRY(data_add_sparse(run, &made->draft, type, most, &made->arrays));
    memset(made->arrays.row_starts, 0, (data->rows + 1) * sizeof(int64_t));
    *builder = made;
    return FSP_OK;
}

static fsp_status start_noting_rows(fsp_run *run, sparse_builder *builder)
{
    size_t moved = value_size(data_type(&builder->draft)) + sizeof(int32_t), place = 0;
    FSP_TRY(check_memory(run, builder->data, builder->most, moved + sizeof *builder->rows));
    TRY_ALLOC(run, &builder->draft.memory, builder->rows, builder->most);
    for (size_t row = 0; row <= builder->last_row; row++)
        for (int64_t k = 0; k < builder->arrays.row_starts[row + 1]; k++)
            builder->rows[place++] = (int32_t)row;
    return FSP_OK;
}

fsp_status sparse_add(fsp_run *run, sparse_builder *builder, size_t row, size_t column,
                      double value)
{
    const fsp_data *data = builder->data;
    if (row >= data->rows || column >= data->features || builder->count == builder->most)
        return run_fail(run, FSP_ERROR_DATA,
                        "the sparse matrix has entries beyond its size; save the file again");
    FSP_TRY(check_finite(run, data, row, column, value));
    if (row < builder->last_row && !builder->rows)
        FSP_TRY(start_noting_rows(run, builder));
    size_t place = builder->count++;
    if (builder->rows)
        builder->rows[place] = (int32_t)row;
    builder->last_row = row;
    builder->arrays.row_starts[row + 1]++;
    builder->arrays.columns[place] = (int32_t)column;
    set_value(builder->arrays.values, data_type(&builder->draft), place, value);
    return builder->count % POLL_EVERY ? FSP_OK : run_poll(run);
}

static void replace_draft(sparse_builder *builder, const fsp_data *draft)
{
    free_draft(&builder->draft);
    builder->draft = *draft;
}

/* A counting sort, in which each row's start moves along as the row fills, and so ends as the next
 * row's start. */
static fsp_status group_by_rows(fsp_run *run, sparse_builder *builder, fsp_data *grouped)
{
    value_type type = data_type(&builder->draft);
    sparse_arrays arrays;
    FSP_TRY(data_add_sparse(run, grouped, type, builder->count, &arrays));
    int64_t *next = arrays.row_starts + 1;
    memcpy(next, builder->arrays.row_starts, grouped->rows * sizeof *next);
    for (size_t k = 0; k < builder->count; k++) {
        size_t place = (size_t)next[builder->rows[k]]++;
        arrays.columns[place] = builder->arrays.columns[k];
        set_value(arrays.values, type, place, data_value_at(&builder->draft, k));
    }
    builder->arrays = arrays;
    return FSP_OK;
}

typedef struct entry {
    int32_t column;
    double value;
} entry;

static int compare_columns(const void *left, const void *right)
{
    return ((const entry *)left)->column - ((const entry *)right)->column;
}

static bool rises(const int32_t *columns, size_t begin, size_t end)
{
    for (size_t k = begin + 1; k < end; k++)
        if (columns[k] <= columns[k - 1])
            return false;
    return true;
}

/* Sorts the entries from `begin` to `end`, and puts the sum of each column at `*kept` onwards. */
static void merge_row(sparse_builder *builder, size_t begin, size_t end, entry *row, size_t *kept)
{
    size_t count = end - begin;
    for (size_t k = 0; k < count; k++)
        row[k] =
            (entry){builder->arrays.columns[begin + k], data_value_at(&builder->draft, begin + k)};
    qsort(row, count, sizeof *row, compare_columns);
    for (size_t k = 0; k < count; ++*kept) {
        entry sum = row[k++];
        while (k < count && row[k].column == sum.column)
            sum.value += row[k++].value;
        builder->arrays.columns[*kept] = sum.column;
        set_value(builder->arrays.values, data_type(&builder->draft), *kept, sum.value);
    }
}

static fsp_status merge_rows(fsp_run *run, sparse_builder *builder)
{
    int64_t *starts = builder->arrays.row_starts;
    size_t longest = 0, kept = 0;
    for (size_t i = 0; i < builder->draft.rows; i++)
        longest = max_size(longest, (size_t)(starts[i + 1] - starts[i]));
    entry *row;
    TRY_SCRATCH(run, row, longest);
    for (size_t i = 0, begin = 0; i < builder->draft.rows; i++) {
        size_t end = (size_t)starts[i + 1];
        if (kept == begin && rises(builder->arrays.columns, begin, end)) {
            kept = end;
        } else {
            merge_row(builder, begin, end, row, &kept);
            FSP_TRY(run_poll(run));
        }
        starts[i + 1] = (int64_t)kept;
        begin = end;
    }
    return FSP_OK;
}

static bool holds_bytes(const fsp_data *draft)
{
    for (size_t k = 0, count = data_stored(draft); k < count; k++)
        if (!fits_in_byte(data_value_at(draft, k)))
            return false;
    return true;
}

static fsp_status copy_dense(fsp_run *run, const fsp_data *draft, value_type type, fsp_data *data)
{
    void *values;
    FSP_TRY(data_add_values(run, data, type, &values));
    memset(values, 0, data->rows * data->features * value_size(type));
    for (size_t i = 0; i < data->rows; i++)
        for (size_t k = data_row_start(draft, i); k < data_row_start(draft, i + 1); k++)
            set_value(values, type, i * data->features + (size_t)draft->columns[k],
                      data_value_at(draft, k));
    return FSP_OK;
}

static fsp_status copy_bytes(fsp_run *run, const fsp_data *draft, fsp_data *data)
{
    void *values;
    FSP_TRY(data_add_like(run, draft, VALUES_BYTES, data, &values));
    for (size_t k = 0, count = data_stored(draft); k < count; k++)
        set_value(values, VALUES_BYTES, k, data_value_at(draft, k));
    return FSP_OK;
}

fsp_status sparse_finish(fsp_run *run, sparse_builder *builder, bool narrow)
{
    fsp_data *data = builder->data, *draft = &builder->draft;
    for (size_t i = 0; i < data->rows; i++)
        builder->arrays.row_starts[i + 1] += builder->arrays.row_starts[i];
    if (builder->rows) {
        fsp_data grouped = {.rows = data->rows, .features = data->features};
        fsp_status status = group_by_rows(run, builder, &grouped);
        replace_draft(builder, &grouped);
        FSP_TRY(status);
    }
    FSP_TRY(merge_rows(run, builder));
    value_type type = narrow && holds_bytes(draft) ? VALUES_BYTES : data_type(draft);
    if (data_stored(draft) > data->rows * data->features / 2)
        return copy_dense(run, draft, type, data);
    if (type == VALUES_BYTES)
        return copy_bytes(run, draft, data);
    data_borrow_values(draft, data);
    arena_move(&data->memory, &draft->memory);
    return FSP_OK;
}
