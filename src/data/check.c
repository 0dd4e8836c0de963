/* Every data set is checked here before a stage can see it. */
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/values.h"
#include "kernels/kernels.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

fsp_status data_check_size(fsp_run *run, size_t rows, size_t features)
{
    if (rows > LIMIT_ROWS || features > LIMIT_FEATURES || rows * features > LIMIT_VALUES)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu rows of %zu values are past the limit of %u rows, %u columns and "
                        "%zu values",
                        rows, features, LIMIT_ROWS, LIMIT_FEATURES, (size_t)LIMIT_VALUES);
    return FSP_OK;
}

fsp_status data_check_sparse_size(fsp_run *run, size_t rows, size_t features, size_t stored)
{
    if (rows > LIMIT_ROWS || features > LIMIT_FEATURES || stored > LIMIT_VALUES)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu rows of %zu columns with %zu stored values are past the limit of %u "
                        "rows, %u columns and %zu values",
                        rows, features, stored, LIMIT_ROWS, LIMIT_FEATURES, (size_t)LIMIT_VALUES);
    return FSP_OK;
}

typedef struct value_check {
    const fsp_data *data;
    atomic_bool found_gap;
} value_check;

static bool has_outliers(const fsp_data *data, size_t begin, size_t end)
{
    const columns_kernels *kernel = kernels()->columns;
    if (data->reals)
        return kernel->doubles_exceed(data->reals + begin, end - begin, LIMIT_MAGNITUDE);
    return data->floats && kernel->floats_exceed(data->floats + begin, end - begin, FLT_MAX);
}

/* An index may fail to rise only where a row starts. Counting both is faster than short rows are.
 */
static bool columns_are_sound(const fsp_data *data, size_t begin, size_t end)
{
    size_t first = data_row_start(data, begin), last = data_row_start(data, end);
    const int32_t *columns = data->columns;
    uint32_t features = (uint32_t)data->features, falls = 0;
    uint32_t outside = first < last && (uint32_t)columns[first] >= features;
    for (size_t k = first + 1; k < last; k++) {
        falls += columns[k] <= columns[k - 1];
        outside |= (uint32_t)columns[k] >= features;
    }
    for (size_t row = begin; row < end; row++) {
        size_t k = data_row_start(data, row);
        if (k > first && k < data_row_start(data, row + 1))
            falls -= columns[k] <= columns[k - 1];
    }
    return !falls && !outside && last - first <= UINT32_MAX;
}

static fsp_status check_columns(fsp_run *run, const fsp_data *data, size_t row)
{
    int32_t last = -1;
    for (size_t k = data_row_start(data, row); k < data_row_start(data, row + 1);
         last = data->columns[k++])
        if (data->columns[k] <= last || (size_t)data->columns[k] >= data->features)
            return run_fail(
                run, FSP_ERROR_DATA,
                "row %zu stores column index %d; a row's indices must rise, from 0 to at most %zu",
                data->rows_before + row + 1, data->columns[k], data->features - 1);
    return FSP_OK;
}

static fsp_status check_places(fsp_run *run, const fsp_data *data, size_t row)
{
    for (size_t j = 0; j < data->features; j++) {
        double count = (double)data->categories[j].count;
        double place = data_value_at(data, row * data->features + j);
        if (count > 0 && !isnan(place) &&
            !(place >= 0 && place < count && place == (double)(int64_t)place))
            return run_fail(run, FSP_ERROR_DATA,
                            "row %zu, column %zu is %s; that category's values must be whole "
                            "numbers from 0 to %.0f, or NaN if missing",
                            data->rows_before + row + 1, j + 1, real_format(place).characters,
                            count - 1);
    }
    return FSP_OK;
}

static fsp_status refuse_value(fsp_run *run, const fsp_data *data, size_t row, size_t column,
                               double value)
{
    const char *name = "", *place;
    if (data->feature_names)
        TRY_TEXT(run, name, " ('%.200s')", data->feature_names[column]);
    TRY_TEXT(run, place, "row %zu, column %zu%s", data->rows_before + row + 1, column + 1, name);
    if (isnan(value))
        return run_fail(run, FSP_ERROR_DATA,
                        "%s is NaN; fill it in, or start the pipeline with impute", place);
    return run_fail(run, FSP_ERROR_DATA, "%s is %s; values must be numbers of size at most %g",
                    place, real_format(value).characters, LIMIT_MAGNITUDE);
}

static fsp_status check_values(fsp_run *run, void *shared, size_t begin, size_t end)
{
    value_check *job = shared;
    const fsp_data *data = job->data;
    if (data_is_sparse(data) && !columns_are_sound(data, begin, end))
        for (size_t row = begin; row < end; row++)
            FSP_TRY(check_columns(run, data, row));
    for (size_t row = begin; data->categories && row < end; row++)
        FSP_TRY(check_places(run, data, row));
    if (!has_outliers(data, data_row_start(data, begin), data_row_start(data, end)))
        return FSP_OK;
    bool found_gap = false;
    for (size_t row = begin; row < end; row++)
        for (size_t k = data_row_start(data, row); k < data_row_start(data, row + 1); k++) {
            double value = data_value_at(data, k);
            if (fabs(value) <= LIMIT_MAGNITUDE)
                continue;
            size_t column = data->columns ? (size_t)data->columns[k] : k % data->features;
            if (data->categories && data->categories[column].count)
                continue;
            found_gap = true;
            if (isnan(value) && data->missing)
                continue;
            return refuse_value(run, data, row, column, value);
        }
    if (found_gap)
        job->found_gap = true;
    return FSP_OK;
}

static fsp_status check_layout(fsp_run *run, const fsp_data *data)
{
    if (!!data->reals + !!data->floats + !!data->bytes != 1)
        return run_fail(run, FSP_ERROR_USAGE, "a table needs either reals or bytes or floats");
    if (!data->row_starts != !data->columns)
        return run_fail(run, FSP_ERROR_USAGE, "a sparse table needs both row_starts and columns");
    if (!data_is_sparse(data))
        return data_check_size(run, data->rows, data->features);
    FSP_TRY(data_check_sparse_size(run, data->rows, data->features, 0));
    for (size_t row = 0; row < data->rows; row++)
        if (data->row_starts[row] < 0 || data->row_starts[row + 1] < data->row_starts[row])
            return run_fail(run, FSP_ERROR_DATA, "sparse row %zu ends before it starts", row + 1);
    return data_check_sparse_size(run, data->rows, data->features, data_stored(data));
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static fsp_status check_levels(fsp_run *run, fsp_levels levels, size_t column)
{
    bool named = levels.names && levels.count <= LIMIT_ROWS;
    for (size_t k = 0; named && k < levels.count; k++)
        named = levels.names[k] != NULL;
    if (!named)
        return run_fail(run, FSP_ERROR_USAGE,
                        "column %zu needs a name for each of its levels, of which it may have %u",
                        column + 1, LIMIT_ROWS);
    arena mark = run->scratch;
    const char **sorted;
    TRY_COPY(run, &run->scratch, sorted, levels.names, levels.count);
    qsort(sorted, levels.count, sizeof *sorted, compare_texts);
    for (size_t k = 1; k < levels.count; k++)
        if (strcmp(sorted[k - 1], sorted[k]) == 0)
            return run_fail(run, FSP_ERROR_DATA, "column %zu has two levels named '%s'", column + 1,
                            sorted[k]);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status check_categories(fsp_run *run, fsp_data *data)
{
    bool any = false;
    for (size_t j = 0; data->categories && j < data->features; j++)
        if (data->categories[j].count) {
            FSP_TRY(check_levels(run, data->categories[j], j));
            any = true;
        }
    if (!any)
        data->categories = NULL;
    if (any && (data_is_sparse(data) || data->width))
        return run_fail(run, FSP_ERROR_DATA, "%s cannot have categories among its features",
                        data->width ? "an image" : "a sparse table");
    return FSP_OK;
}

static fsp_status check_row(fsp_run *run, const fsp_data *data, size_t row)
{
    if (data->labels && (data->labels[row] < 0 || (size_t)data->labels[row] >= data->classes))
        return run_fail(run, FSP_ERROR_DATA, "row %zu has label %d, but there are %zu classes",
                        row + 1, data->labels[row], data->classes);
    if (data->weights && !(data->weights[row] >= 0 && data->weights[row] <= LIMIT_MAGNITUDE))
        return run_fail(run, FSP_ERROR_DATA, "row %zu has weight %g; it must be 0 or more", row + 1,
                        data->weights[row]);
    if (data->groups && (data->groups[row] < 0 || (size_t)data->groups[row] >= data->rows))
        return run_fail(run, FSP_ERROR_DATA, "row %zu has group %d; groups go from 0 to %zu",
                        row + 1, data->groups[row], data->rows - 1);
    return FSP_OK;
}

static fsp_status name_classes_by_number(fsp_run *run, fsp_data *data)
{
    const char **names;
    TRY_ALLOC(run, &data->memory, names, data->classes);
    for (size_t label = 0; label < data->classes; label++)
        TRY_POINTER(names[label], text_format(run, &data->memory, "%zu", label));
    data->class_names = names;
    return FSP_OK;
}

fsp_status data_check(fsp_run *run, fsp_data *data)
{
    if (data->rows == 0 || data->features == 0)
        return run_fail(run, FSP_ERROR_DATA, "the data is empty: %zu rows of %zu values",
                        data->rows, data->features);
    FSP_TRY(check_layout(run, data));
    if ((data->width || data->height) && (!data->width || data->features % data->width ||
                                          data->features / data->width != data->height))
        return run_fail(run, FSP_ERROR_DATA, "a row has %zu values, so it is no %zux%zu image",
                        data->features, data->width, data->height);
    if (data->classes > LIMIT_CLASSES)
        return run_fail(run, FSP_ERROR_DATA, "%zu classes are past the limit of %u", data->classes,
                        LIMIT_CLASSES);
    for (size_t row = 0; row < data->rows; row++)
        FSP_TRY(check_row(run, data, row));
    FSP_TRY(check_categories(run, data));
    value_check job = {.data = data};
    FSP_TRY(parallel_for(run, data->rows, grain_for(data_stored(data) / data->rows), check_values,
                         &job));
    data->missing = job.found_gap;
    if (!data->labels)
        data->classes = 0;
    return data->labels && !data->class_names ? name_classes_by_number(run, data) : FSP_OK;
}

fsp_status data_create(fsp_run *run, fsp_data **data)
{
    arena memory = {0};
    TRY_ZEROS(run, &memory, *data, 1);
    (*data)->memory = memory;
    return FSP_OK;
}

fsp_status data_finish(fsp_run *run, fsp_status status, fsp_data **data)
{
    if (status == FSP_OK)
        status = data_check(run, *data);
    if (status == FSP_OK)
        status = run_warnings(run, &(*data)->memory, &(*data)->warnings);
    if (status != FSP_OK) {
        data_free(*data);
        *data = NULL;
    }
    return status;
}

void data_free(fsp_data *data)
{
    if (data)
        arena_free(&data->memory);
}
