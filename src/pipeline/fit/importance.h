/* Which features matter most to a model's classifier. */
#pragma once

#include "pipeline/fit/origin.h"

/* The most important first, each with its share. Empty if the classifier does not measure that. In
 * scratch. */
FSP_MUST_USE fsp_status important_features(fsp_run *run, const fsp_model *model,
                                           feature_list *list);
/* As fsp_model_importances describes. */
FSP_MUST_USE fsp_status input_importances(fsp_run *run, const fsp_model *model,
                                          double *importances);
