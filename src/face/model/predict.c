/* Using a face model. */
#include "data/pixels.h"
#include "face/model/fit.h"

enum { BATCH_ROWS = 2048 };

double face_model_threshold(const fsp_model *model)
{
    return gallery_threshold(gallery_state(model), samples_options(model).false_accept);
}

/* Like the model's samples: images as bytes. In scratch. */
static fsp_status conform_probes(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                 fsp_data *probes)
{
    fsp_data given = data_slice(data, 0, data->rows);
    if (model->input.width)
        FSP_TRY(data_as_pixels(run, data, &given));
    given.labels = NULL;
    return model_conform(run, model, &given, probes);
}

static fsp_status predict_batch(fsp_run *run, const fsp_model *model, const fsp_data *rows,
                                fsp_prediction *predictions, double *scores)
{
    fsp_data probes;
    FSP_TRY(conform_probes(run, model, rows, &probes));
    if (model->judge.length)
        FSP_TRY(model_predict(run, model, &probes, predictions, scores));
    return gallery_match(run, gallery_state(model), &probes, model->judge.length > 0, predictions,
                         scores);
}

fsp_status face_model_predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                              fsp_prediction *predictions, double *scores)
{
    for (size_t first = 0; first < data->rows; first += BATCH_ROWS) {
        arena mark = run->scratch;
        fsp_data rows = data_slice(data, first, min_size(BATCH_ROWS, data->rows - first));
        progress_scope outer = progress_enter(run, (double)rows.rows / (double)data->rows);
        FSP_TRY(predict_batch(run, model, &rows, predictions + first,
                              scores ? scores + first * model->classes : NULL));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    double threshold = face_model_threshold(model);
    bool all_pass = threshold == LOWEST_SCORE;
    for (fsp_prediction *one = predictions; !all_pass && one < predictions + data->rows; one++) {
        double margin = one->score - threshold;
        one->label = margin > 0 ? one->nearest : -1;
        one->confidence = fmin(one->confidence, 1 / (1 + exp(-margin / SCORE_SCALE)));
    }
    withhold_answers(data, model->classes, predictions, scores);
    return FSP_OK;
}

/* A face that resembles someone else more is refused, however close it is to the named person. */
fsp_status face_model_verify(fsp_run *run, const fsp_model *model, const char *name,
                             const fsp_data *probes, fsp_prediction *predictions)
{
    int32_t claimed;
    FSP_TRY(person_require(run, model, name, &claimed));
    FSP_TRY(face_model_predict(run, model, probes, predictions, NULL));
    for (size_t i = 0; i < probes->rows; i++)
        if (predictions[i].label != claimed)
            predictions[i].label = -1;
    return FSP_OK;
}

/* A gallery of images transforms them into its vectors: the network's, or else the descriptors. */
fsp_status face_model_transform(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                fsp_data *result)
{
    if (!model->input.width)
        return model_transform(run, model, data, result);
    fsp_data pixels, probes;
    FSP_TRY(data_as_pixels(run, data, &pixels));
    if (model->judge.length)
        return model_transform(run, model, &pixels, result);
    gallery_vectors vectors;
    FSP_TRY(model_conform(run, model, &pixels, &probes));
    FSP_TRY(gallery_vectors_of(run, &probes, !model->network, &vectors));
    vector_rows source = model->network ? vectors.given : vectors.descriptors;
    arena memory = result->memory;
    *result = data_reshaped(data, (data_form){.features = source.size});
    result->memory = memory;
    double *values;
    float *vector;
    FSP_TRY(data_add_reals(run, result, &values));
    TRY_SCRATCH(run, vector, source.size);
    for (size_t i = 0; i < data->rows; i++) {
        space_load(&(space){0}, source, i, vector);
        for (size_t j = 0; j < source.size; j++)
            values[i * source.size + j] = vector[j];
    }
    return FSP_OK;
}

fsp_status face_model_at_rate(fsp_run *run, const fsp_model *model, double false_accept,
                              fsp_model *result)
{
    FSP_TRY(check_false_accept(run, false_accept));
    arena memory = result->memory;
    *result = *model;
    result->memory = memory;
    result->gallery.memory = (arena){0};
    state_array *rate = (state_array *)state_find(&result->gallery, "false_accept");
    if (false_accept > 0)
        TRY_POINTER(rate->values,
                    arena_copy(run, &result->memory, &false_accept, 1, sizeof false_accept));
    return FSP_OK;
}
