/* Figures of a model and of its data. Each function draws those that apply, which may be none, and
 * no figure grows with the data. */
#pragma once

#include "pipeline/fit/model.h"
#include "report/page.h"

#include <jansson.h>

/* `train` may be NULL. `name` starts each caption. */
FSP_MUST_USE fsp_status model_figures(fsp_run *run, page *out, const fsp_model *model,
                                      const fsp_data *train, const char *name);
/* The mean image, a feature's histogram and a scatter of two features. */
FSP_MUST_USE fsp_status data_figures(fsp_run *run, page *out, const fsp_data *train);
/* The worst mistakes of one of an evaluation's results. `data`, which may be NULL, holds the rows
 * that were tested. */
FSP_MUST_USE fsp_status mistake_figures(fsp_run *run, page *out, const json_t *result,
                                        const char *name, const fsp_data *data);
