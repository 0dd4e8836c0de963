/* How much a model's selection depends on the sample. */
#pragma once

#include "pipeline/fit/model.h"
#include "report/page.h"

/* `stability` is the result of fsp_selection_stability. */
FSP_MUST_USE fsp_status stability_section(fsp_run *run, page *out, const fsp_model *model,
                                          const json_t *stability);
