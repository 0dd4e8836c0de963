/* A linear classifier's boundaries, carried back through the stages before it to the input. */
#pragma once

#include "pipeline/fit/model.h"

/* As fsp_model_coefficients describes, in scratch. */
FSP_MUST_USE fsp_status model_coefficients(fsp_run *run, const fsp_model *model,
                                           linear_function *result);
