/* Scores many pipelines on one split. They are walked as a tree, so a common prefix is fitted
 * and applied once, and settings of one stage after the same prefix are fitted together. */
#pragma once

#include "metrics/metrics.h"
#include "pipeline/parse/spec.h"

typedef struct split_score {
    double accuracy;
    size_t dimension;                    /* of the classifier's input */
    double fit_seconds, predict_seconds; /* shared work counts in full for each pipeline */

    /* The caller sets those that it wants filled. */
    metric_part *parts[METRIC_COUNT]; /* zeros, as many as the metric has for the test classes */
    fsp_prediction *predictions;      /* of each test row */
    double *losses;                   /* likewise, the log loss */
    double *scores;                   /* test rows x training classes */
} split_score;

/* Every pipeline ends with a classifier. Stages see the test rows without their labels. */
FSP_MUST_USE fsp_status score_on_split(fsp_run *run, const step_list *pipelines, size_t count,
                                       const fsp_data *train, const fsp_data *test,
                                       split_score *results);
