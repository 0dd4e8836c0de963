/* Using a model on new data. */
#include "api/model_kind.h"
#include "face/loading/embeddings.h"
#include "face/model/face_model.h"

#include <string.h>

static fsp_status predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                          fsp_prediction *predictions, double *scores)
{
    FSP_TRY(embeddings_for_model(run, model, &data));
    if (is_face_model(model))
        return face_model_predict(run, model, data, predictions, scores);
    FSP_TRY(model_predict(run, model, data, predictions, scores));
    withhold_answers(data, model->classes, predictions, scores);
    return FSP_OK;
}

fsp_status fsp_model_predict(fsp_context *context, const fsp_model *model, const fsp_data *data,
                             fsp_prediction *predictions, double *scores)
{
    fsp_run run = run_begin(context, "predicting");
    return run_end(&run, predict(&run, model, data, predictions, scores));
}

static fsp_status classify(fsp_run *run, const fsp_model *model, const fsp_data *data,
                           int32_t *labels)
{
    fsp_prediction *predictions;
    TRY_SCRATCH(run, predictions, data->rows);
    if (is_face_model(model)) {
        FSP_TRY(predict(run, model, data, predictions, NULL));
    } else {
        FSP_TRY(embeddings_for_model(run, model, &data));
        FSP_TRY(model_predict_labels(run, model, data, predictions));
        withhold_answers(data, model->classes, predictions, NULL);
    }
    for (size_t i = 0; i < data->rows; i++)
        labels[i] = predictions[i].label;
    return FSP_OK;
}

fsp_status fsp_model_classify(fsp_context *context, const fsp_model *model, const fsp_data *data,
                              int32_t *labels)
{
    fsp_run run = run_begin(context, "predicting");
    return run_end(&run, classify(&run, model, data, labels));
}

/* An unreadable photo's row is a placeholder, and features have no way to say so. */
static fsp_status refuse_unreadable(fsp_run *run, const fsp_data *data)
{
    for (size_t row = 0; data->attachment && row < data->rows; row++) {
        const char *problem = row_face(data, row).problem;
        if (problem && strcmp(problem, FSP_UNREADABLE_IMAGE) == 0)
            return run_fail(run, FSP_ERROR_DATA, "%s: %s; repair or exclude it",
                            data->row_names[row], problem);
    }
    return FSP_OK;
}

static fsp_status find_margins(fsp_run *run, const fsp_model *model, const fsp_data *data,
                               double *margins)
{
    if (is_face_model(model))
        return run_fail(run, FSP_ERROR_USAGE, "a face model has match scores, not margins");
    FSP_TRY(refuse_unreadable(run, data));
    FSP_TRY(embeddings_for_model(run, model, &data));
    return model_margins(run, model, data, margins);
}

fsp_status fsp_model_margins(fsp_context *context, const fsp_model *model, const fsp_data *data,
                             double *margins)
{
    fsp_run run = run_begin(context, "predicting");
    return run_end(&run, find_margins(&run, model, data, margins));
}

typedef fsp_status (*derivation)(fsp_run *, const fsp_model *, const fsp_data *, fsp_data *);

static fsp_status derive(fsp_run *run, derivation fill, const fsp_model *model,
                         const fsp_data *data, fsp_data **result)
{
    FSP_TRY(data_create(run, result));
    FSP_TRY(refuse_unreadable(run, data));
    const fsp_data *embedded = data;
    FSP_TRY(embeddings_for_model(run, model, &embedded));
    FSP_TRY(fill(run, model, embedded, *result));
    (*result)->embeddings = data->embeddings; /* those made here end with the call */
    (*result)->attachment = data->attachment;
    (*result)->personal =
        data->personal || data->width || model->input.width || is_face_model(model);
    return FSP_OK;
}

fsp_status fsp_model_transform(fsp_context *context, const fsp_model *model, const fsp_data *data,
                               fsp_data **result)
{
    fsp_run run = run_begin(context, "transforming");
    derivation transform = is_face_model(model) ? face_model_transform : model_transform;
    return run_end(&run, data_finish(&run, derive(&run, transform, model, data, result), result));
}

fsp_status fsp_model_reduce(fsp_context *context, const fsp_model *model, const fsp_data *data,
                            fsp_data **result)
{
    fsp_run run = run_begin(context, "transforming");
    return run_end(&run,
                   data_finish(&run, derive(&run, model_reduce, model, data, result), result));
}
