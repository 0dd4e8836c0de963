/* An evaluation is a list of independent trials. A trial depends on its number, the seed and the
 * data alone, so trials may run in any order and on any thread. */
#pragma once

#include "data/split.h"
#include "pipeline/contest.h"
#include "pipeline/search.h"

/* How one pipeline did in one trial. */
typedef struct outcome {
    search_result search; /* on the training side */
    contest_result test;  /* of the chosen candidate */
    double balanced_accuracy;
} outcome;

typedef struct trial_record {
    size_t train_rows, test_rows;
    outcome *outcomes; /* one per pipeline */
    arena memory;
} trial_record;

typedef struct evaluation {
    const fsp_spec *const *specs;
    size_t pipelines;
    fsp_evaluate_options options; /* with the defaults filled in */
    fsp_data data;                /* with its duplicates grouped */
    size_t duplicates;
    fsp_data test;   /* a separate test set, in the columns and labels of `data`... */
    split_plan plan; /* ...or the splits */
    size_t trials;
    trial_record *records;
} evaluation;

/* Checks the request and lays out the trials, in scratch. */
FSP_MUST_USE fsp_status evaluation_plan(fsp_run *run, const fsp_spec *const *specs, size_t count,
                                        const fsp_data *data, const fsp_evaluate_options *options,
                                        evaluation **result);
/* Fills every trial's record. */
FSP_MUST_USE fsp_status evaluation_run(fsp_run *run, evaluation *job);
