/* A metric of one pipeline over an evaluation's trials. */
#pragma once

#include "eval/trials/evaluation.h"

typedef struct measure {
    size_t pipeline;
    metric_id metric;
    double mean; /* over the repeats, each with its folds pooled; not a number if undefined */
    /* For each trial, as metric_pool and metric_pseudo_values give them. The first are to show, and
     * the second for tests and intervals. */
    const double *values, *pseudo_values;
    /* No fold could measure it, as with AUC when one row is left out. The rows of a repeat were
     * then taken as one set, and its trials all have the same value. */
    bool across_folds;
} measure;

/* In scratch. */
FSP_MUST_USE fsp_status measure_trials(fsp_run *run, const evaluation *job, size_t pipeline,
                                       metric_id metric, measure *result);

/* The tested rows of `count` trials from `first` on, one trial after another, in scratch. They have
 * scores if all those trials kept theirs. */
FSP_MUST_USE fsp_status gather_trials(fsp_run *run, const evaluation *job, size_t pipeline,
                                      size_t first, size_t count, predicted_rows *result);
