/* The pipeline says whom a face most resembles, and the gallery whether it is that person. */
#include "data/pixels.h"
#include "face/gallery.h"
#include "face/strangers.h"

enum { BATCH_ROWS = 2048 };

static fsp_status find_nearest(fsp_run *run, const fsp_model *model, const fsp_data *data,
                               fsp_prediction *predictions, double *scores)
{
    if (chain_classifies(&model->fitted))
        return model_predict(run, model, data, predictions, scores);
    int32_t only = gallery_crops(model).labels[0];
    for (size_t i = 0; i < data->rows; i++)
        predictions[i] = (fsp_prediction){.label = only, .nearest = only, .confidence = 1};
    for (size_t i = 0; scores && i < data->rows * model->classes; i++)
        scores[i] = i % model->classes == (size_t)only;
    return FSP_OK;
}

static fsp_status reject_strangers(fsp_run *run, const fsp_model *model, const fsp_data *rows,
                                   fsp_prediction *predictions, double *margins)
{
    fsp_data probes;
    int32_t *claimed;
    FSP_TRY(model_conform(run, model, rows, &probes));
    TRY_SCRATCH(run, claimed, rows->rows);
    if (!margins)
        TRY_SCRATCH(run, margins, rows->rows);
    for (size_t i = 0; i < rows->rows; i++)
        claimed[i] = predictions[i].nearest;
    FSP_TRY(strangers_judge(run, model, &probes, claimed, margins));
    for (size_t i = 0; i < rows->rows; i++) {
        fsp_prediction *one = &predictions[i];
        one->label = margins[i] > 0 ? one->nearest : -1;
        one->confidence = fmin(one->confidence, strangers_confidence(margins[i]));
    }
    return FSP_OK;
}

fsp_status gallery_predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                           fsp_prediction *predictions, double *scores, double *margins)
{
    fsp_data pixels;
    FSP_TRY(data_as_pixels(run, data, &pixels));
    progress_scope outer = progress_enter(run, 0.5);
    FSP_TRY(find_nearest(run, model, &pixels, predictions, scores));
    FSP_TRY(progress_leave(run, outer));
    withhold_answers(data, model->classes, predictions, scores);
    for (size_t first = 0; first < data->rows; first += BATCH_ROWS) {
        arena mark = run->scratch;
        fsp_data rows = data_slice(&pixels, first, min_size(BATCH_ROWS, data->rows - first));
        rows.labels = NULL;
        outer = progress_enter(run, 0.5 * (double)rows.rows / (double)data->rows);
        FSP_TRY(reject_strangers(run, model, &rows, predictions + first,
                                 margins ? margins + first : NULL));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

/* A face that resembles someone else more is refused, however close it is to the named person. */
fsp_status gallery_verify(fsp_run *run, const fsp_model *model, const char *name,
                          const fsp_data *probes, fsp_prediction *predictions)
{
    int32_t claimed;
    FSP_TRY(gallery_require(run, model, name, &claimed));
    FSP_TRY(gallery_predict(run, model, probes, predictions, NULL, NULL));
    for (size_t i = 0; i < probes->rows; i++)
        if (predictions[i].label != claimed)
            predictions[i].label = -1;
    return FSP_OK;
}
