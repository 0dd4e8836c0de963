/* The only caller of a stage's hooks. */
#pragma once

#include "pipeline/parse/spec.h"

/* A state without arrays, for a step that is given data of this form. */
fsp_state step_empty_state(const step *which, data_form given, size_t classes);
/* Checks the arrays and sets the state's output. */
FSP_MUST_USE fsp_status step_validate(fsp_run *run, const step *which, fsp_state *state);

/* The two halves of steps_fit, between which it fits the sub-pipelines: check that the stage can
 * take the data, then have it learn. */
FSP_MUST_USE fsp_status steps_begin(fsp_run *run, const step *const *steps, size_t count,
                                    const fsp_data *train, fsp_state *states);
FSP_MUST_USE fsp_status steps_learn(fsp_run *run, const step *const *steps, size_t count,
                                    const fsp_data *train, fsp_state *states);
/* Applies steps that were fitted together. The outputs' values are in scratch. */
FSP_MUST_USE fsp_status steps_apply(fsp_run *run, const step *const *steps, const fsp_state *states,
                                    size_t count, const fsp_data *input, fsp_data *outputs);
/* Passes the training data through a fitted step, which may add rows to it. */
FSP_MUST_USE fsp_status step_pass_training(fsp_run *run, const step *which, const fsp_state *state,
                                           const fsp_data *train, fsp_data *output);
/* Applies one step. A dense output is written at `destination`, if that has room of its type. */
FSP_MUST_USE fsp_status step_apply(fsp_run *run, const step *which, const fsp_state *state,
                                   const fsp_data *input, const value_room *destination,
                                   fsp_data *output);
