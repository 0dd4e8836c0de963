/* Small data sets, and one-line fitting and prediction. */
#include "registry/registry.h"
#include "support/support.h"

/* Box and Muller's transform. */
double random_normal(random_stream *stream)
{
    double radius = sqrt(-2 * log(1 - random_uniform(stream)));
    return radius * cos(2 * M_PI * random_uniform(stream));
}

fsp_data *table_data(fsp_table table)
{
    fsp_data *data;
    assert_ok(fsp_data_new(test_context(), &table, &data));
    return keep_data(data);
}

fsp_data *table_like(const fsp_data *source, fsp_table table)
{
    fsp_data *data = table_data(table);
    data->embeddings = source->embeddings;
    return data;
}

fsp_data *in_form(const fsp_data *data, value_type type, bool sparse)
{
    size_t count = data->rows * data->features, stored = 0;
    double *reals = test_zeros(count, sizeof *reals);
    float *floats = test_zeros(count, sizeof *floats);
    uint8_t *bytes = test_zeros(count, 1);
    int64_t *starts = test_zeros(data->rows + 1, sizeof *starts);
    int32_t *columns = test_zeros(count, sizeof *columns);
    for (size_t k = 0; k < count; k++) {
        if (!sparse || data->reals[k] != 0) {
            reals[stored] = data->reals[k];
            floats[stored] = (float)data->reals[k];
            bytes[stored] = type == VALUES_BYTES ? (uint8_t)data->reals[k] : 0;
            columns[stored++] = (int32_t)(k % data->features);
        }
        starts[k / data->features + 1] = (int64_t)stored;
    }
    fsp_table table = fsp_data_table(data);
    table.reals = type == VALUES_REALS ? reals : NULL;
    table.floats = type == VALUES_FLOATS ? floats : NULL;
    table.bytes = type == VALUES_BYTES ? bytes : NULL;
    table.row_starts = sparse ? starts : NULL;
    table.columns = sparse ? columns : NULL;
    return table_like(data, table);
}

fsp_data *real_data(size_t rows, size_t features, const double *values, const int32_t *labels)
{
    fsp_table table = {.rows = rows, .features = features, .reals = values, .labels = labels};
    for (size_t i = 0; labels && i < rows; i++)
        table.classes = max_size(table.classes, (size_t)labels[i] + 1);
    return table_data(table);
}

fsp_data *blob_data(size_t rows, size_t features, size_t classes, double spread, uint64_t seed)
{
    double *means = test_zeros(classes * features, sizeof *means);
    double *values = test_zeros(rows * features, sizeof *values);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    random_stream fixed = {seed_mix(features, classes)}, noise = {seed_mix(seed, UINT32_MAX)};
    for (size_t i = 0; i < classes * features; i++)
        means[i] = spread * random_normal(&fixed);
    for (size_t i = 0; i < rows; i++) {
        labels[i] = (int32_t)(i % classes);
        for (size_t j = 0; j < features; j++)
            values[i * features + j] = means[labels[i] * features + j] + random_normal(&noise);
    }
    return real_data(rows, features, values, labels);
}

fsp_data *moved_data(const fsp_data *data, double scale, double shift)
{
    fsp_table table = fsp_data_table(data);
    double *values = test_zeros(data->rows * data->features, sizeof *values);
    for (size_t i = 0; i < data->rows * data->features; i++)
        values[i] = (data->reals ? data->reals[i] : data->bytes[i]) * scale + shift;
    table.reals = values;
    table.bytes = NULL;
    return table_like(data, table);
}

fsp_status try_fit(const char *pipeline, const fsp_data *data, fsp_model **model)
{
    fsp_model *made;
    fsp_status status = fsp_fit(test_context(), spec_of(pipeline), data, NULL, &made);
    if (status == FSP_OK)
        keep_model(made);
    if (model)
        *model = made;
    return status;
}

fsp_model *fitted(const char *pipeline, const fsp_data *data)
{
    fsp_model *model;
    assert_ok(try_fit(pipeline, data, &model));
    return model;
}

const state_array *fitted_array(const fsp_model *model, size_t position, const char *name)
{
    const state_array *array = state_find(&model->fitted.links[position].state, name);
    assert_non_null(array);
    return array;
}

double fitted_number(const fsp_model *model, size_t position, const char *name)
{
    return *(const double *)fitted_array(model, position, name)->values;
}

fsp_data *transformed(const fsp_model *model, const fsp_data *data)
{
    fsp_data *result;
    assert_ok(fsp_model_transform(test_context(), model, data, &result));
    return keep_data(result);
}

fsp_prediction *predicted(const fsp_model *model, const fsp_data *data)
{
    fsp_prediction *predictions = test_zeros(data->rows, sizeof *predictions);
    assert_ok(fsp_model_predict(test_context(), model, data, predictions, NULL));
    return predictions;
}

double *class_scores(const fsp_model *model, const fsp_data *data)
{
    double *scores = test_zeros(data->rows * model->classes, sizeof *scores);
    fsp_prediction *predictions = test_zeros(data->rows, sizeof *predictions);
    assert_ok(fsp_model_predict(test_context(), model, data, predictions, scores));
    return scores;
}

double accuracy_on(const fsp_model *model, const fsp_data *data)
{
    const fsp_prediction *predictions = predicted(model, data);
    double right = 0;
    for (size_t i = 0; i < data->rows; i++)
        right += predictions[i].label == data->labels[i];
    return right / (double)data->rows;
}

const fsp_stage *stage_named(const char *name)
{
    const fsp_stage *const *stage = stage_registry;
    while (*stage && strcmp((*stage)->name, name) != 0)
        stage++;
    return *stage;
}
