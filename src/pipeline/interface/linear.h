/* What all linear projections share. The state holds "mean" (inputs) and "components" (outputs x
 * inputs), and a row x becomes components (x - mean). */
#pragma once

#include "linalg/linalg.h"
#include "pipeline/interface/stage.h"

/* Stores a copy of the mean, and adds components for the caller to fill. */
FSP_MUST_USE fsp_status linear_add(fsp_run *run, fsp_state *state, const double *mean,
                                   size_t outputs, matrix *components);
/* For sparse projections: records the inputs whose weights are not all zero as a selection, ranked
 * by the weights' norm. */
FSP_MUST_USE fsp_status linear_rank_inputs(fsp_run *run, fsp_state *state, size_t *used);

/* Writes components (x - mean) for each row x into a row of `result`. `finish`, unless it is NULL,
 * then gets those in blocks. The input may have any form. */
FSP_MUST_USE fsp_status linear_project(fsp_run *run, const fsp_state *state, const fsp_data *input,
                                       void (*finish)(const fsp_state *state, matrix block),
                                       double *result);

/* Makes a function of x - mean into the same function of x, by changing its intercepts. */
void linear_uncentre(const double *mean, linear_function function);

FSP_MUST_USE fsp_status linear_validate(fsp_run *run, const void *params, fsp_state *state);
FSP_MUST_USE fsp_status linear_apply(fsp_run *run, const void *params, const fsp_state *state,
                                     const fsp_data *input, fsp_data *output);
