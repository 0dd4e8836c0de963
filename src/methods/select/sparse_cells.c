#include "methods/select/sparse_cells.h"

enum { MOST_LEVELS = UINT8_MAX + 1 };

/* A column lists the classes in which it stores codes, and each of those lists its cells. */
typedef struct cell_column {
    size_t first_class, first_cell;
    int64_t sum;
} cell_column;

typedef struct cell_class {
    uint32_t label, stored;
} cell_class;

typedef struct cell {
    uint32_t code, size;
} cell;

typedef struct row_group {
    uint32_t end, size, label; /* `end` is the first row of the next group */
} row_group;

static fsp_status copy_sorted_rows(fsp_run *run, const fsp_data *source,
                                   const uint32_t *sorted_rows, sparse_codes *codes)
{
    sparse_arrays sorted;
    fsp_status status =
        data_add_sparse(run, &codes->by_rows, VALUES_BYTES, data_stored(source), &sorted);
    arena_move(&run->scratch, &codes->by_rows.memory);
    FSP_TRY(status);
    uint8_t *values = sorted.values;
    for (size_t i = 0, to = 0; i < source->rows; i++) {
        size_t end = data_row_start(source, sorted_rows[i] + 1);
        for (size_t k = data_row_start(source, sorted_rows[i]); k < end; k++) {
            sorted.columns[to] = source->columns[k];
            values[to] = source->bytes[k];
            codes->levels = max_size(codes->levels, (size_t)values[to] + 1);
            to += values[to] != data_fill(source, (size_t)source->columns[k]);
        }
        sorted.row_starts[i + 1] = (int64_t)to;
    }
    return FSP_OK;
}

static size_t feature_at(const sparse_codes *codes, size_t place)
{
    return codes->features ? (size_t)codes->features[place] : place;
}

static uint32_t label_at(const int32_t *labels, int32_t row)
{
    return labels ? (uint32_t)labels[row] : 0;
}

/* Lists a column's cells, and sets where the next column's begin. Without labels, all rows are one
 * class. `sizes` is zeros, and left so. */
static void count_column(const sparse_codes *codes, const int32_t *labels, size_t place,
                         uint32_t *sizes, const column_cells *result)
{
    const fsp_data *data = &codes->by_columns;
    size_t index = feature_at(codes, place);
    cell_column *column = &result->columns[place], next = *column;
    column->sum = 0;
    for (size_t k = data_row_start(data, index), end = data_row_start(data, index + 1); k < end;) {
        uint32_t label = label_at(labels, data->columns[k]);
        size_t first = k, first_cell = next.first_cell;
        for (; k < end && label_at(labels, data->columns[k]) == label; k++)
            if (sizes[data->bytes[k]]++ == 0)
                result->cells[next.first_cell++].code = data->bytes[k];
        result->classes[next.first_class++] = (cell_class){label, (uint32_t)(k - first)};
        for (cell *one = result->cells + first_cell; one < result->cells + next.first_cell; one++) {
            one->size = sizes[one->code];
            sizes[one->code] = 0;
            column->sum += codes->terms[one->size];
        }
    }
    column[1] = next;
}

static fsp_status count_cells(fsp_run *run, const sparse_codes *codes)
{
    uint32_t sizes[MOST_LEVELS] = {0};
    for (size_t place = 0; place < codes->by_rows.features; place++) {
        count_column(codes, NULL, place, sizes, &codes->alone);
        count_column(codes, codes->by_rows.labels, place, sizes, &codes->with_class);
    }
    return run_poll(run);
}

static fsp_status allocate_cells(fsp_run *run, const sparse_codes *codes, size_t classes,
                                 column_cells *result)
{
    size_t features = codes->by_rows.features, stored = data_stored(&codes->by_rows);
    size_t most_classes = min_size(stored, features * classes);
    TRY_SCRATCH_ZEROS(run, result->columns, features + 1);
    TRY_SCRATCH(run, result->classes, most_classes);
    TRY_SCRATCH(run, result->cells, min_size(stored, most_classes * codes->levels));
    return FSP_OK;
}

fsp_status sparse_codes_make(fsp_run *run, const fsp_data *source, const uint32_t *sorted_rows,
                             const int32_t *sorted_labels, const int64_t *terms,
                             sparse_codes *codes)
{
    *codes = (sparse_codes){.by_rows = {.rows = source->rows,
                                        .features = source->features,
                                        .labels = sorted_labels,
                                        .classes = source->classes},
                            .terms = terms};
    size_t present;
    FSP_TRY(data_class_sizes(run, source, &codes->class_sizes, &present));
    FSP_TRY(copy_sorted_rows(run, source, sorted_rows, codes));
    FSP_TRY(data_by_columns(run, &codes->by_rows, &codes->by_columns));
    FSP_TRY(allocate_cells(run, codes, 1, &codes->alone));
    FSP_TRY(allocate_cells(run, codes, source->classes, &codes->with_class));
    return count_cells(run, codes);
}

/* A row's columns then no longer rise, which turning it by columns does not need. */
fsp_status sparse_codes_place(fsp_run *run, const int32_t *features, sparse_codes *codes)
{
    int32_t *places, *columns = (int32_t *)codes->by_rows.columns;
    TRY_SCRATCH(run, places, codes->by_rows.features);
    for (size_t place = 0; place < codes->by_rows.features; place++)
        places[features[place]] = (int32_t)place;
    for (size_t k = 0; k < data_stored(&codes->by_rows); k++)
        columns[k] = places[columns[k]];
    codes->features = features;
    return count_cells(run, codes);
}

/* `values` has the pick's code in each of its `count` rows, which are in order of code and class.
 */
static fsp_status group_rows(fsp_run *run, const sparse_codes *codes, const uint8_t *values,
                             const int32_t *labels, size_t count, pick_groups *groups)
{
    size_t classes = labels ? codes->by_rows.classes : 1;
    TRY_SCRATCH(run, groups->of_row, count);
    TRY_COPY(run, &run->scratch, groups->unstored,
             labels ? codes->class_sizes : &codes->by_rows.rows, classes);
    groups->sum = 0;
    for (size_t first = 0, end = 0; first < count;) {
        uint32_t label = label_at(labels, (int32_t)first);
        while (end < count && values[end] == values[first] &&
               label_at(labels, (int32_t)end) == label)
            end++;
        row_group group = {(uint32_t)end, (uint32_t)(end - first), label};
        groups->unstored[label] -= group.size;
        groups->sum += codes->terms[group.size];
        while (first < end)
            groups->of_row[first++] = group;
    }
    for (size_t label = 0; label < classes; label++)
        groups->sum += codes->terms[groups->unstored[label]];
    return FSP_OK;
}

fsp_status sparse_pick_make(fsp_run *run, const sparse_codes *codes, size_t place,
                            sparse_pick *pick)
{
    const fsp_data *data = &codes->by_columns;
    size_t first = 0, count = 0;
    if (place < data->rows) {
        first = data_row_start(data, feature_at(codes, place));
        count = data_row_start(data, feature_at(codes, place) + 1) - first;
    }
    size_t *rows, ends[MOST_LEVELS] = {0};
    uint8_t *values;
    TRY_SCRATCH(run, rows, count);
    TRY_SCRATCH(run, values, count);
    /* A stable counting sort, which leaves the rows of each code in the order of their classes. */
    for (size_t k = first; k < first + count; k++)
        ends[data->bytes[k]]++;
    for (size_t code = 1; code < codes->levels; code++)
        ends[code] += ends[code - 1];
    for (size_t k = first + count; k-- > first;) {
        size_t to = --ends[data->bytes[k]];
        rows[to] = (size_t)data->columns[k];
        values[to] = data->bytes[k];
    }
    fsp_data taken;
    FSP_TRY(data_take_rows(run, &codes->by_rows, rows, count, &taken));
    FSP_TRY(data_by_columns(run, &taken, &pick->shared));
    FSP_TRY(group_rows(run, codes, values, NULL, count, &pick->alone));
    return group_rows(run, codes, values, taken.labels, count, &pick->with_class);
}

typedef struct pairing {
    const int64_t *terms;
    size_t levels;
    const fsp_data *shared;
    const column_cells *own;
    const pick_groups *groups;
    uint32_t *in_group; /* by code */
    uint32_t *in_pick;  /* classes x codes: how many rows of a column's cell the pick stores */
} pairing;

/* What the sum gains where the column's codes split the pick's groups. Fills in_pick. */
static int64_t split_groups(const pairing *job, size_t k, size_t end)
{
    const int32_t *rows = job->shared->columns;
    const uint8_t *codes = job->shared->bytes;
    int64_t gain = 0;
    while (k < end) {
        row_group group = job->groups->of_row[rows[k]];
        size_t first = k;
        for (; k < end && (uint32_t)rows[k] < group.end; k++)
            job->in_group[codes[k]]++;
        gain += job->terms[group.size - (k - first)] - job->terms[group.size];
        for (; first < k; first++) {
            uint32_t *size = &job->in_group[codes[first]];
            gain += job->terms[*size];
            job->in_pick[group.label * job->levels + codes[first]] += *size;
            *size = 0;
        }
    }
    return gain;
}

/* What it gains where `stored` of a class's other rows leave the cell of both fills. */
static int64_t leave_fills(const pairing *job, size_t label, size_t stored)
{
    size_t size = job->groups->unstored[label];
    return job->terms[size - stored] - job->terms[size];
}

/* What it gains in the rows that the pick does not store. Clears in_pick. */
static int64_t split_rest(const pairing *job, const cell_column *column)
{
    const cell *next = job->own->cells + column->first_cell;
    int64_t gain = 0;
    for (size_t c = column->first_class; c < column[1].first_class; c++) {
        cell_class part = job->own->classes[c];
        uint32_t *in_pick = job->in_pick + part.label * job->levels, outside = 0;
        for (uint32_t seen = 0; seen < part.stored; seen += next++->size) {
            gain += job->terms[next->size - in_pick[next->code]];
            outside += next->size - in_pick[next->code];
            in_pick[next->code] = 0;
        }
        gain += leave_fills(job, part.label, outside);
    }
    return gain;
}

/* Likewise for a column that shares no row with the pick, as most do: its cells stay whole. */
static int64_t add_whole(const pairing *job, const cell_column *column)
{
    int64_t gain = column->sum;
    for (size_t c = column->first_class; c < column[1].first_class; c++)
        gain += leave_fills(job, job->own->classes[c].label, job->own->classes[c].stored);
    return gain;
}

void sparse_cell_sums(const sparse_codes *codes, const sparse_pick *pick, bool with_class,
                      size_t first, size_t count, uint32_t *counters, int64_t *sums)
{
    pairing job = {.terms = codes->terms,
                   .levels = codes->levels,
                   .shared = &pick->shared,
                   .own = with_class ? &codes->with_class : &codes->alone,
                   .groups = with_class ? &pick->with_class : &pick->alone};
    job.in_group = counters;
    job.in_pick = counters + codes->levels;
    const int64_t *starts = pick->shared.row_starts + first;
    for (size_t j = 0; j < count; j++) {
        const cell_column *column = &job.own->columns[first + j];
        if (starts[j] == starts[j + 1]) {
            sums[j] = job.groups->sum + add_whole(&job, column);
        } else {
            sums[j] =
                job.groups->sum + split_groups(&job, (size_t)starts[j], (size_t)starts[j + 1]);
            sums[j] += split_rest(&job, column);
        }
    }
}
