#include "face/model/samples.h"

#include "io/tables/spellings.h"

static fsp_status store_rows(fsp_run *run, const char *name, size_t count, vector_rows rows,
                             fsp_state *samples)
{
    state_array array = {name,      rows.floats ? ARRAY_FLOATS : ARRAY_BYTES,
                         2,         count,
                         rows.size, rows.floats ? (void *)rows.floats : (void *)rows.bytes};
    return rows.size ? state_add_copy(run, samples, array) : FSP_OK;
}

static fsp_status store_integers(fsp_run *run, const char *name, size_t count,
                                 const int32_t *values, fsp_state *samples)
{
    state_array array = {name, ARRAY_INTEGERS, 1, count, 1, (void *)values};
    return values ? state_add_copy(run, samples, array) : FSP_OK;
}

fsp_status samples_store(fsp_run *run, const fsp_data *data, fsp_state *samples)
{
    arena mark = run->scratch;
    gallery_vectors vectors;
    FSP_TRY(gallery_vectors_of(run, data, true, &vectors));
    vector_rows crops = {.size = data->width * data->height, .bytes = data->bytes};
    FSP_TRY(store_rows(run, "crops", data->rows, crops, samples));
    FSP_TRY(store_rows(run, "descriptors", data->rows, vectors.descriptors, samples));
    FSP_TRY(store_rows(run, "vectors", data->rows, vectors.given, samples));
    arena_rewind(&run->scratch, mark);
    FSP_TRY(store_integers(run, "labels", data->rows, data->labels, samples));
    return store_integers(run, "groups", data->rows, data->groups, samples);
}

fsp_status samples_store_options(fsp_run *run, fsp_face_options options, fsp_state *samples)
{
    FSP_TRY(state_add_diagnostic(run, samples, "false_accept", options.false_accept));
    FSP_TRY(state_add_diagnostic(run, samples, "inner_folds", (double)options.search.folds));
    if (options.search.metric) {
        metric_id metric;
        FSP_TRY(metric_choose(run, options.search.metric, NULL, &metric));
        FSP_TRY(state_add_diagnostic(run, samples, "metric", metric));
    }
    if (options.search.one_standard_error)
        FSP_TRY(state_add_diagnostic(run, samples, "one_standard_error", 1));
    return state_add_diagnostic(run, samples, "inner_repeats", (double)options.search.repeats);
}

fsp_status samples_renumber_groups(fsp_run *run, fsp_state *samples)
{
    const state_array *array = state_find(samples, "groups");
    if (!array)
        return FSP_OK;
    int32_t *groups = array->values, *numbers, count = 0;
    TRY_SCRATCH_ZEROS(run, numbers,
                      data_group_bound(&(fsp_data){.rows = array->rows, .groups = groups}));
    for (size_t i = 0; i < array->rows; i++) {
        int32_t *number = &numbers[groups[i]];
        if (!*number)
            *number = ++count;
        groups[i] = *number - 1;
    }
    return FSP_OK;
}

gallery_vectors samples_as_vectors(const fsp_model *model)
{
    const state_array *given = state_find(&model->gallery, "vectors");
    const state_array *descriptors = state_find(&model->gallery, "descriptors");
    gallery_vectors vectors = {0};
    if (given)
        vectors.given = (vector_rows){.size = given->columns, .floats = given->values};
    if (descriptors)
        vectors.descriptors = (vector_rows){descriptors->columns, .bytes = descriptors->values};
    return vectors;
}

fsp_data samples_as_data(const fsp_model *model)
{
    fsp_data data = {
        .rows = model->samples,
        .features = model->input.features,
        .width = model->input.width,
        .height = model->input.height,
        .labels = state_values(&model->gallery, "labels"),
        .groups = state_values(&model->gallery, "groups"),
        .classes = model->classes,
        .class_names = model->class_names,
        .feature_names = model->feature_names,
        .column_major = model->column_major,
    };
    if (!data.width)
        return data;
    vector_rows given = samples_as_vectors(model).given;
    data.bytes = state_values(&model->gallery, "crops");
    data.embeddings =
        (row_embeddings){given.floats, given.size, model->network, !model->framing.detected};
    return data;
}

static double option(const fsp_model *model, const char *name)
{
    return *(const double *)state_values(&model->gallery, name);
}

fsp_face_options samples_options(const fsp_model *model)
{
    fsp_search_options search = {.folds = (size_t)option(model, "inner_folds"),
                                 .repeats = (size_t)option(model, "inner_repeats"),
                                 .one_standard_error =
                                     state_find(&model->gallery, "one_standard_error") != NULL};
    if (state_find(&model->gallery, "metric"))
        search.metric = metrics[(size_t)option(model, "metric")].name;
    return (fsp_face_options){.false_accept = option(model, "false_accept"), .search = search};
}

fsp_status person_find(fsp_run *run, const fsp_model *model, const char *name, int32_t *label)
{
    int32_t *found;
    FSP_TRY(spellings_match(run, &name, 1, model->class_names, model->classes, &found));
    *label = *found;
    return FSP_OK;
}

fsp_status person_require(fsp_run *run, const fsp_model *model, const char *name, int32_t *label)
{
    FSP_TRY(person_find(run, model, name, label));
    if (*label < 0)
        return run_fail(run, FSP_ERROR_USAGE,
                        "the model knows nobody called '%s'; 'facespace inspect' lists its people",
                        name);
    return FSP_OK;
}
