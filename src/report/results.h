/* The sections of a report that come from results. */
#pragma once

#include "report/standings.h"

/* Of fsp_evaluate: the finding, the results, their differences, curves, controls and searches. */
FSP_MUST_USE fsp_status evaluation_sections(fsp_run *run, page *out, const standings *field);
/* Nothing, unless the evaluation had strangers. */
FSP_MUST_USE fsp_status stranger_section(fsp_run *run, page *out, const standings *field);
/* Nothing, unless the results have curves. */
FSP_MUST_USE fsp_status curves_section(fsp_run *run, page *out, const standings *field);
/* Of fsp_reproduce: the tables and searches. */
FSP_MUST_USE fsp_status reproduction_sections(fsp_run *run, page *out, const json_t *document,
                                              const json_t *best_cell);
/* Of the best result: recall by class, and the confusion matrix. */
FSP_MUST_USE fsp_status class_sections(fsp_run *run, page *out, const json_t *result,
                                       const char *name);
