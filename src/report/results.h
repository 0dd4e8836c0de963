/* The sections of a report that come from results. */
#pragma once

#include "base/sort.h"
#include "report/chart.h"
#include "report/reading.h"

/* A document's results, most accurate first, in scratch. */
FSP_MUST_USE fsp_status rank_results(fsp_run *run, const json_t *document, ranked **order);

/* A table's cell. */
static inline void write_interval(page *out, interval value)
{
    page_cell(out, "%.2f ± %.2f", value.mean, value.ci95);
}

/* Of fsp_evaluate: the finding, the results, their differences, controls and searches. */
FSP_MUST_USE fsp_status evaluation_sections(fsp_run *run, page *out, const json_t *document,
                                            const ranked *order);
/* Nothing, unless the evaluation had strangers. */
FSP_MUST_USE fsp_status stranger_section(fsp_run *run, page *out, const json_t *document,
                                         const ranked *order);
/* Of fsp_reproduce: the tables and searches. */
FSP_MUST_USE fsp_status reproduction_sections(fsp_run *run, page *out, const json_t *document,
                                              const json_t *best_cell);
/* Of one result: recall by class, and the confusion matrix. */
FSP_MUST_USE fsp_status class_sections(fsp_run *run, page *out, const json_t *result);
