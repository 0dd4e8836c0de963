/* What a face model's own samples say about how well it will do. */
#include "face/gallery/population.h"
#include "face/model/samples.h"

/* Not a number if nobody has two samples and no population tells. */
static double share_named(const fsp_state *gallery, double threshold)
{
    const state_array *trials = state_find(gallery, "trial_scores");
    if (!trials)
        return state_find(gallery, "population")
                   ? normal_tail((threshold - POPULATION_OWN_MEAN) / POPULATION_OWN_DEVIATION)
                   : NAN;
    size_t named = 0;
    for (size_t t = 0; t < trials->rows; t++)
        named += ((const double *)trials->values)[t] > threshold;
    /* Half a trial each way keeps a few good photos from promising 100%. */
    return ((double)named + 0.5) / (double)(trials->rows + 1);
}

/* The people of whose samples a third or more would not be named from their others. */
static fsp_status list_poor(fsp_run *run, const fsp_model *model, double threshold, json_t *list)
{
    const fsp_state *gallery = gallery_state(model);
    const state_array *trials = state_find(gallery, "trial_scores");
    if (!trials)
        return FSP_OK;
    const int32_t *labels = state_values(gallery, "trial_labels");
    json_int_t count = 0, refused = 0;
    for (size_t t = 0; t < trials->rows; t++) {
        count++;
        refused += ((const double *)trials->values)[t] <= threshold;
        if (t + 1 < trials->rows && labels[t + 1] == labels[t])
            continue;
        if (3 * refused >= count)
            FSP_TRY(document_append(run, list,
                                    json_pack("{ss sI sI}", "name", model->class_names[labels[t]],
                                              "tried", count, "refused", refused)));
        count = refused = 0;
    }
    return FSP_OK;
}

fsp_status face_model_describe(fsp_run *run, const fsp_model *model, json_t *document)
{
    const fsp_state *gallery = gallery_state(model);
    double threshold = face_model_threshold(model);
    json_t *section = json_object_get(document, "gallery"), *poor;
    FSP_TRY(document_set(run, section, "threshold", json_real(threshold)));
    FSP_TRY(document_set(run, section, "adapted_weight",
                         json_real(*(const double *)state_values(gallery, "adapted_weight"))));
    FSP_TRY(document_set(run, section, "expected_named",
                         document_number(share_named(gallery, threshold))));
    FSP_TRY(document_add_list(run, section, "poor", &poor));
    return list_poor(run, model, threshold, poor);
}
