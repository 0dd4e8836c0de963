/* Figures of a search. `candidates` is a result's list of that name, or a model's `search`. */
#pragma once

#include "report/shown_metric.h"

/* The metric against each numeric setting that varies, and against dimension. */
FSP_MUST_USE fsp_status search_figures(fsp_run *run, page *out, shown_metric metric,
                                       const json_t *candidates);
/* The best score at each dimension, in scratch. `side` is "inner" or "test". */
FSP_MUST_USE fsp_status dimension_series(fsp_run *run, shown_metric metric,
                                         const json_t *candidates, const char *side,
                                         chart_series *series);
/* The candidate chosen in most trials, or the result itself if it had none. */
const json_t *usual_candidate(const json_t *result);
