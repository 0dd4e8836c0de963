/* Fitting a face model to the samples that it holds. */
#pragma once

#include "face/model/samples.h"

/* Makes `links` the gallery of the model's samples. */
FSP_MUST_USE fsp_status fit_gallery_to_samples(fsp_run *run, fsp_model *model, chain *links);
/* That, and the pipeline of the model's recipe if it has one of its own. */
FSP_MUST_USE fsp_status fit_to_samples(fsp_run *run, stage_list registry, fsp_model *model);

FSP_MUST_USE fsp_status check_false_accept(fsp_run *run, double false_accept);
