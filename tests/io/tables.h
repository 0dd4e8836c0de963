/* Loading a table as the tests of every format do. */
#pragma once

#include "data/values.h"
#include "io/tables/table.h"
#include "support/support.h"

static inline fsp_status try_load(const char *path, fsp_load_options options,
                                  const fsp_model *model, fsp_data **data)
{
    fsp_run run = run_begin(test_context(), "reading");
    FSP_TRY(run_end(&run, data_create(&run, data)));
    run = run_begin(test_context(), "reading");
    data_schema schema = model ? model_schema(model) : (data_schema){0};
    fsp_status status = table_load(&run, path, &options, model ? &schema : NULL, *data);
    return run_end(&run, data_finish(&run, status, data));
}

static inline fsp_data *loaded(const char *path, fsp_load_options options, const fsp_model *model)
{
    fsp_data *data;
    assert_ok(try_load(path, options, model, &data));
    return keep_data(data);
}

#define DEFAULTS ((fsp_load_options){0})
#define LABEL(name) ((fsp_load_options){.label = (name)})

#define assert_refused(path, options, words)                                                       \
    assert_fails(try_load(path, options, NULL, &(fsp_data *){NULL}), FSP_ERROR_DATA, words)

static inline double value_at(const fsp_data *data, size_t index)
{
    if (!data_is_sparse(data))
        return data_value_at(data, index);
    double *row = test_zeros(data->features, sizeof *row);
    return data_row(data, index / data->features, row)[index % data->features];
}

static inline void assert_values(const fsp_data *data, const double *expected, size_t count)
{
    assert_int_equal(data->rows * data->features, count);
    for (size_t i = 0; i < count; i++)
        assert_near(value_at(data, i), expected[i], 0);
}

static inline const char *label_at(const fsp_data *data, size_t row)
{
    return data->class_names[data->labels[row]];
}

static inline void assert_same_samples(const fsp_data *actual, const fsp_data *expected)
{
    assert_int_equal(actual->rows, expected->rows);
    assert_int_equal(actual->features, expected->features);
    for (size_t i = 0; i < actual->rows * actual->features; i++)
        assert_near(value_at(actual, i), value_at(expected, i), 0);
    for (size_t i = 0; i < actual->rows; i++)
        assert_string_equal(label_at(actual, i), label_at(expected, i));
}
