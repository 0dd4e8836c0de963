/* Labelled samples as fitted state, in the form and type that they came in. Dense ones are the
 * matrix "rows". Sparse ones are compressed rows: "row_starts", "columns", "values" and, if they
 * have one, "fill". Both have "labels". */
#pragma once

#include "pipeline/interface/state.h"

FSP_MUST_USE fsp_status training_set_store(fsp_run *run, const fsp_data *samples, fsp_state *state);
FSP_MUST_USE fsp_status training_set_validate(fsp_run *run, const fsp_state *state);
/* A view of a state that has been validated. Uses scratch. */
FSP_MUST_USE fsp_status training_set_of(fsp_run *run, const fsp_state *state, fsp_data *samples);
