/* What a face model keeps in model->gallery: arrays with a row for each sample, and its options as
 * diagnostics. Everything else in the model follows from these. */
#pragma once

#include "face/model/face_model.h"

/* Adds "crops" and "descriptors" for images, which must be bytes; "vectors" for their embeddings
 * or a table's values; "labels"; and "groups" if there are any. */
FSP_MUST_USE fsp_status samples_store(fsp_run *run, const fsp_data *data, fsp_state *samples);
FSP_MUST_USE fsp_status samples_store_options(fsp_run *run, fsp_face_options options,
                                              fsp_state *samples);
/* Numbers the groups in order of appearance, so that no gap tells of someone who was forgotten. */
FSP_MUST_USE fsp_status samples_renumber_groups(fsp_run *run, fsp_state *samples);

/* Views. The data of a table has no values. */
fsp_data samples_as_data(const fsp_model *model);
gallery_vectors samples_as_vectors(const fsp_model *model);
fsp_face_options samples_options(const fsp_model *model);

/* The label of that name, or -1. */
FSP_MUST_USE fsp_status person_find(fsp_run *run, const fsp_model *model, const char *name,
                                    int32_t *label);
/* Also refuses a name that the model does not know. */
FSP_MUST_USE fsp_status person_require(fsp_run *run, const fsp_model *model, const char *name,
                                       int32_t *label);

static inline const fsp_state *gallery_state(const fsp_model *model)
{
    return &(model->judge.length ? &model->judge : &model->fitted)->links[0].state;
}
