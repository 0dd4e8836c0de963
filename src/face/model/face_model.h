/* A face model: a gallery that turns strangers away, and the samples that it was made from, so that
 * people can be added and removed. The samples may be a table's rows too.
 *
 * By default the gallery is the whole pipeline. With a pipeline of the user's, that names the
 * nearest person, and the gallery, as model->judge, says whether it is really them. */
#pragma once

#include "face/detect/interface.h"
#include "face/gallery/gallery.h"
#include "face/photo_facts.h"

/* Fills an empty model, as fsp_faces_fit does: checks the names and photos, and fits. */
FSP_MUST_USE fsp_status face_model_train(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                                         const fsp_face_options *options, fsp_model *model);
/* The fit alone, to the rows as they are. Classes without rows keep their labels. */
FSP_MUST_USE fsp_status face_model_fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                                       const fsp_face_options *options, fsp_model *model);
/* The size at which faces must be cut out so that the pipeline's `resize` need not enlarge them; 0
 * if the standard crop will do. */
data_form face_crop_form(const fsp_spec *spec);
/* After a load: checks what model_load has not, and migrates a model of format version 1. */
FSP_MUST_USE fsp_status face_model_open(fsp_run *run, fsp_model *model);

/* As the public functions. `result` is an empty model, and `registry` serves a refit. */
FSP_MUST_USE fsp_status face_model_enroll(fsp_run *run, stage_list registry, const fsp_model *model,
                                          const char *name, const fsp_data *photos,
                                          fsp_model *result);
FSP_MUST_USE fsp_status face_model_forget(fsp_run *run, stage_list registry, const fsp_model *model,
                                          const char *name, fsp_model *result);
FSP_MUST_USE fsp_status face_model_at_rate(fsp_run *run, const fsp_model *model,
                                           double false_accept, fsp_model *result);
FSP_MUST_USE fsp_status face_model_predict(fsp_run *run, const fsp_model *model,
                                           const fsp_data *data, fsp_prediction *predictions,
                                           double *scores);
FSP_MUST_USE fsp_status face_model_verify(fsp_run *run, const fsp_model *model, const char *name,
                                          const fsp_data *probes, fsp_prediction *predictions);
FSP_MUST_USE fsp_status face_model_transform(fsp_run *run, const fsp_model *model,
                                             const fsp_data *data, fsp_data *result);
/* Sets "gallery" in a model's description. */
FSP_MUST_USE fsp_status face_model_describe(fsp_run *run, const fsp_model *model, json_t *document);

/* A probe is named if its score lies above this. */
double face_model_threshold(const fsp_model *model);

/* Gives a copy of the model's framing the face's box that it lacks, if there is a detector. */
FSP_MUST_USE fsp_status face_model_locate_faces(fsp_run *run, const face_detector *detector,
                                                const fsp_model *model, face_framing *framing);
