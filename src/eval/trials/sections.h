/* The parts of an evaluation's document. Each adds its keys to the object that it is given. */
#pragma once

#include "eval/trials/measures.h"

/* {mean, std, ci95, low, high, trials_ci95, trials} of a value per trial; NULL without memory. */
json_t *estimate_as_json(metric_id metric, estimate summary, const double *values, size_t count);
/* With an interval for new data: from the tested rows or, more roughly, from the trials alone. */
FSP_MUST_USE fsp_status estimate_measure(fsp_run *run, const evaluation *job, const measure *found,
                                         estimate *summary);
estimate estimate_over_trials(const evaluation *job, metric_id metric, const double *values);

/* "chosen", "candidates" and "best_on_test" */
FSP_MUST_USE fsp_status describe_candidates(fsp_run *run, const evaluation *job, size_t pipeline,
                                            json_t *result);
/* "per_class", "confusion" and "mistakes" */
FSP_MUST_USE fsp_status describe_errors(fsp_run *run, const evaluation *job, size_t pipeline,
                                        json_t *result);
/* "curves" */
FSP_MUST_USE fsp_status describe_curves(fsp_run *run, const evaluation *job, size_t pipeline,
                                        json_t *result);
/* "comparisons" and "comparison_test" */
FSP_MUST_USE fsp_status describe_comparisons(fsp_run *run, const evaluation *job, json_t *document);
/* "strangers", and each result's "open_set" */
FSP_MUST_USE fsp_status describe_open_set(fsp_run *run, const evaluation *job, json_t *document);
