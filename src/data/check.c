/* Every data set is checked here before a stage can see it. */
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/data.h"

#include <math.h>
#include <stdatomic.h>

fsp_status data_check_size(fsp_run *run, size_t rows, size_t features)
{
    if (rows > LIMIT_ROWS || features > LIMIT_FEATURES || rows * features > LIMIT_VALUES)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu rows of %zu values are past the limit of %u rows, %u columns and "
                        "%zu values",
                        rows, features, LIMIT_ROWS, LIMIT_FEATURES, (size_t)LIMIT_VALUES);
    return FSP_OK;
}

/* Methods square values and sum them, which must not overflow. */
static const double largest_value = 1e100;

typedef struct value_check {
    const fsp_data *data;
    atomic_bool found_gap;
} value_check;

static fsp_status check_values(fsp_run *run, void *shared, size_t begin, size_t end)
{
    value_check *job = shared;
    const fsp_data *data = job->data;
    const double *values = data->reals;
    double outliers = 0;
#pragma omp simd reduction(+ : outliers)
    for (size_t i = begin; i < end; i++)
        outliers += fabs(values[i]) <= largest_value ? 0 : 1;
    if (outliers == 0)
        return FSP_OK;
    size_t bad = begin;
    while (bad < end && (isnan(values[bad]) ? data->missing : fabs(values[bad]) <= largest_value))
        bad++;
    if (bad == end) {
        job->found_gap = true;
        return FSP_OK;
    }
    return run_fail(
        run, FSP_ERROR_DATA, "row %zu, column %zu is %s; values must be numbers of size at most %g",
        data->rows_before + bad / data->features + 1, bad % data->features + 1,
        isnan(values[bad]) ? "NaN" : real_format(values[bad]).characters, largest_value);
}

static fsp_status check_row(fsp_run *run, const fsp_data *data, size_t row)
{
    if (data->labels && (data->labels[row] < 0 || (size_t)data->labels[row] >= data->classes))
        return run_fail(run, FSP_ERROR_DATA, "row %zu has label %d, but there are %zu classes",
                        row + 1, data->labels[row], data->classes);
    if (data->weights && !(data->weights[row] >= 0 && data->weights[row] <= largest_value))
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
    FSP_TRY(data_check_size(run, data->rows, data->features));
    if (!data->reals == !data->bytes)
        return run_fail(run, FSP_ERROR_USAGE, "a table needs either reals or bytes");
    if ((data->width || data->height) && (!data->width || data->features % data->width ||
                                          data->features / data->width != data->height))
        return run_fail(run, FSP_ERROR_DATA, "a row has %zu values, so it is no %zux%zu image",
                        data->features, data->width, data->height);
    if (data->classes > LIMIT_CLASSES)
        return run_fail(run, FSP_ERROR_DATA, "%zu classes are past the limit of %u", data->classes,
                        LIMIT_CLASSES);
    for (size_t row = 0; row < data->rows; row++)
        FSP_TRY(check_row(run, data, row));
    value_check job = {.data = data};
    if (data->reals)
        FSP_TRY(parallel_for(run, data->rows * data->features, grain_for(1), check_values, &job));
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
