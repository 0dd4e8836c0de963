#include "data/one_hot.h"

#include "base/parallel.h"

data_form one_hot_form(data_form form)
{
    if (!form.categories)
        return form;
    data_form wide = {.levels = form.levels};
    for (size_t j = 0; j < form.features; j++)
        wide.features += one_hot_width(form.categories, j);
    return wide;
}

typedef struct encoding {
    const fsp_data *data;
    sparse_arrays arrays;
} encoding;

/* Every row stores one value for each feature. */
static fsp_status encode_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const encoding *job = shared;
    const fsp_data *data = job->data;
    for (size_t i = begin; i < end; i++) {
        for (size_t j = 0, k = i * data->features, first = 0; j < data->features; j++, k++) {
            size_t width = one_hot_width(data->categories, j), code = 0;
            double value = data_value_at(data, k);
            if (is_category(data->categories, j)) {
                code = level_code(data->categories[j], value);
                value = code < width;
            }
            job->arrays.columns[k] = (int32_t)(first + min_size(code, width - 1));
            if (data->levels)
                ((uint8_t *)job->arrays.values)[k] = (uint8_t)value;
            else
                ((double *)job->arrays.values)[k] = value;
            first += width;
        }
        job->arrays.row_starts[i + 1] = (int64_t)((i + 1) * data->features);
    }
    return FSP_OK;
}

fsp_status one_hot_in_form(fsp_run *run, const fsp_data *data, unsigned takes, fsp_data *result)
{
    enum { SPARSE_FROM = 8 }; /* columns per feature */
    if (!data->categories || takes & TAKES_CATEGORIES)
        return data_in_form(run, data, takes, result);
    fsp_data wide = data_reshaped(data, one_hot_form(data_form_of(data)));
    FSP_TRY(data_check_sparse_size(run, wide.rows, wide.features, data_stored(data)));
    encoding job = {.data = data};
    fsp_status status = data_add_sparse(run, &wide, data->levels ? VALUES_BYTES : VALUES_REALS,
                                        data_stored(data), &job.arrays);
    arena_move(&run->scratch, &wide.memory);
    FSP_TRY(status);
    FSP_TRY(parallel_for(run, data->rows, grain_for(4 * data->features), encode_rows, &job));
    return data_in_form(run, &wide, wide.features >= SPARSE_FROM * data->features ? takes : 0,
                        result);
}

size_t one_hot_source(data_form form, size_t column, const char **level)
{
    *level = NULL;
    if (!form.categories)
        return column;
    size_t feature = 0;
    for (; column >= one_hot_width(form.categories, feature); feature++)
        column -= one_hot_width(form.categories, feature);
    if (is_category(form.categories, feature))
        *level = form.categories[feature].names[column];
    return feature;
}

void one_hot_fold(data_form form, double (*combine)(double, double), double *values)
{
    for (size_t j = 0, column = 0; form.categories && j < form.features; j++) {
        values[j] = values[column++];
        for (size_t k = 1; k < one_hot_width(form.categories, j); k++)
            values[j] = combine(values[j], values[column++]);
    }
}
