/* Scores many recipes on one split. The recipes are walked as a tree, so a common prefix is fitted
 * and applied once, and settings of one stage after the same prefix are fitted together. */
#pragma once

#include "pipeline/parse/spec.h"

typedef struct contest_result {
    double accuracy;
    size_t dimension;                    /* of the classifier's input */
    double fit_seconds, predict_seconds; /* shared work counts in full for each recipe */
    fsp_prediction *predictions;         /* set by the caller to receive one per test row */
} contest_result;

/* Every recipe ends with a classifier. Stages see the test rows without their labels. */
FSP_MUST_USE fsp_status contest_run(fsp_run *run, const recipe *recipes, size_t count,
                                    const fsp_data *train, const fsp_data *test,
                                    contest_result *results);
