/* Scores many pipelines on one split. They are walked as a tree, so a common prefix is fitted
 * and applied once, and settings of one stage after the same prefix are fitted together. */
#pragma once

#include "pipeline/parse/spec.h"

typedef struct split_score {
    double accuracy;
    size_t dimension;                    /* of the classifier's input */
    double fit_seconds, predict_seconds; /* shared work counts in full for each pipeline */
    fsp_prediction *predictions;         /* set by the caller to receive one per test row */
} split_score;

/* Every pipeline ends with a classifier. Stages see the test rows without their labels. */
FSP_MUST_USE fsp_status score_on_split(fsp_run *run, const step_list *pipelines, size_t count,
                                       const fsp_data *train, const fsp_data *test,
                                       split_score *results);
