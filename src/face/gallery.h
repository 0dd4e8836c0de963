/* A face model's gallery: the crops that it was fitted to, from which it can be fitted again. Its
 * arrays are "crops", "labels" and, if the data had any, "groups". */
#pragma once

#include "face/detector.h"
#include "face/photo_facts.h"

#define DEFAULT_FALSE_ACCEPT 0.01

/* Fills an empty model, as fsp_faces_fit does. Classes without rows keep their labels. */
FSP_MUST_USE fsp_status gallery_fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                                    const fsp_face_options *options, fsp_model *model);
/* Likewise, with the pipeline and the options that made `old`. */
FSP_MUST_USE fsp_status gallery_refit(fsp_run *run, const fsp_model *old, const fsp_data *crops,
                                      fsp_model *model);
FSP_MUST_USE fsp_status gallery_validate(fsp_run *run, const fsp_model *model);
/* Gives a copy of the model's framing the face's box that it lacks, if there is a finder. */
FSP_MUST_USE fsp_status gallery_locate_faces(fsp_run *run, const cascade *finder,
                                             const fsp_model *model, face_framing *framing);
/* A view. */
fsp_data gallery_crops(const fsp_model *model);

/* The label of that name, or -1. */
FSP_MUST_USE fsp_status gallery_find(fsp_run *run, const fsp_model *model, const char *name,
                                     int32_t *label);
/* Also refuses a name that it does not know. */
FSP_MUST_USE fsp_status gallery_require(fsp_run *run, const fsp_model *model, const char *name,
                                        int32_t *label);

/* As fsp_model_predict. Unless NULL, `margins` gets the margin for each row's nearest person. */
FSP_MUST_USE fsp_status gallery_predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                        fsp_prediction *predictions, double *scores,
                                        double *margins);

/* As fsp_faces_verify, fsp_faces_enroll and fsp_faces_forget. `result` is an empty model. */
FSP_MUST_USE fsp_status gallery_verify(fsp_run *run, const fsp_model *model, const char *name,
                                       const fsp_data *probes, fsp_prediction *predictions);
FSP_MUST_USE fsp_status gallery_enroll(fsp_run *run, const fsp_model *model, const char *name,
                                       const fsp_data *photos, fsp_model *result);
FSP_MUST_USE fsp_status gallery_forget(fsp_run *run, const fsp_model *model, const char *name,
                                       fsp_model *result);
