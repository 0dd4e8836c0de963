/* What linear classifiers share. The state holds linear.h's "mean" and "components", with a row per
 * class, and "offsets". The scores of a row x are softmax(components (x - mean) + offsets). */
#pragma once

#include "pipeline/interface/linear.h"

#include <float.h>

/* The offset of a class without training rows, whose score is then 0. */
#define ABSENT_CLASS_OFFSET (-DBL_MAX)

/* Stores a copy of the mean. Every class starts absent: its components are 0 and its offset is
 * ABSENT_CLASS_OFFSET. */
FSP_MUST_USE fsp_status linear_classifier_add(fsp_run *run, fsp_state *state, const double *mean,
                                              matrix *components, double **offsets);

FSP_MUST_USE fsp_status linear_classifier_validate(fsp_run *run, const void *params,
                                                   fsp_state *state);
FSP_MUST_USE fsp_status linear_classifier_apply(fsp_run *run, const void *params,
                                                const fsp_state *state, const fsp_data *input,
                                                fsp_data *output);
FSP_MUST_USE fsp_status linear_classifier_coefficients(fsp_run *run, const fsp_state *state,
                                                       linear_function *result);
