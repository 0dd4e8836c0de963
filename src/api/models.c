/* Fitting a model, and looking into one. */
#include "api/model_kind.h"
#include "api/options.h"
#include "face/enrolment/subjects.h"
#include "face/loading/embeddings.h"
#include "face/model/face_model.h"
#include "pipeline/fit/coefficients.h"
#include "pipeline/fit/importance.h"
#include "pipeline/fit/measurements.h"

#include <string.h>

static fsp_status fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                      const fsp_search_options *search, fsp_model **model)
{
    FSP_TRY(model_create(run, model));
    FSP_TRY(CHECK_RESERVED(run, search));
    FSP_TRY(refuse_measurements(run, spec, data));
    FSP_TRY(embeddings_for_training(run, spec_embedding_use(spec), &data));
    FSP_TRY(subjects_for_training(run, &data));
    FSP_TRY(apply_class_weight(run, search, &data));
    (*model)->framing = photo_facts_of(data).framing;
    FSP_TRY(model_fit(run, spec, data, search, *model));
    return model_record_fit(run, spec, search, *model);
}

fsp_status fsp_fit(fsp_context *context, const fsp_spec *spec, const fsp_data *data,
                   const fsp_search_options *search, fsp_model **model)
{
    fsp_run run = run_begin(context, "training");
    return run_end(&run, model_finish(fit(&run, spec, data, OR_DEFAULTS(search), model), model));
}

void fsp_model_free(fsp_model *model)
{
    model_free(model);
}

size_t fsp_model_features(const fsp_model *model)
{
    return model->input.features;
}

size_t fsp_model_classes(const fsp_model *model)
{
    return model->classes;
}

const char *fsp_model_class_name(const fsp_model *model, size_t label)
{
    return label < model->classes ? model->class_names[label] : NULL;
}

fsp_array fsp_model_array(const fsp_model *model, size_t stage, size_t index)
{
    if (stage >= model->fitted.length || index >= model->fitted.links[stage].state.array_count)
        return (fsp_array){0};
    const state_array *array = &model->fitted.links[stage].state.arrays[index];
    return (fsp_array){.name = array->name,
                       .type = array_type_name(array->type),
                       .dimensions = array->dimensions,
                       .rows = array->rows,
                       .columns = array->columns,
                       .values = array->values,
                       .bytes = array->rows * array->columns * array_element_size(array->type)};
}

fsp_status fsp_model_describe(fsp_context *context, const fsp_model *model, char **json)
{
    fsp_run run = run_begin(context, "describing");
    json_t *document;
    fsp_status status = model_describe(&run, model, &document);
    if (status == FSP_OK)
        status = document_set(&run, document, "class_names",
                              document_names(model->class_names, model->classes));
    if (status == FSP_OK && is_face_model(model))
        status = face_model_describe(&run, model, document);
    return run_end(&run, status == FSP_OK ? document_text(&run, document, json) : status);
}

fsp_status fsp_model_selection(fsp_context *context, const fsp_model *model, char **json)
{
    fsp_run run = run_begin(context, "describing");
    return run_end(&run, model_describe_selection(&run, model, json));
}

fsp_status fsp_model_importances(fsp_context *context, const fsp_model *model, double *importances)
{
    fsp_run run = run_begin(context, "describing");
    return run_end(&run, input_importances(&run, model, importances));
}

static fsp_status tabulate_coefficients(fsp_run *run, const fsp_model *model, fsp_data **result)
{
    linear_function found;
    double *values;
    size_t features = model->input.features;
    FSP_TRY(data_create(run, result));
    FSP_TRY(model_coefficients(run, model, &found));
    (*result)->rows = found.weights.rows;
    (*result)->features = features + 1;
    FSP_TRY(data_add_reals(run, *result, &values));
    for (size_t k = 0; k < found.weights.rows; k++, values += features + 1) {
        memcpy(values, matrix_row(found.weights, k), features * sizeof *values);
        values[features] = found.intercepts[k];
    }
    return FSP_OK;
}

fsp_status fsp_model_coefficients(fsp_context *context, const fsp_model *model, fsp_data **result)
{
    fsp_run run = run_begin(context, "describing");
    return run_end(&run, data_finish(&run, tabulate_coefficients(&run, model, result), result));
}
