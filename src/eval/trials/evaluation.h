/* An evaluation is a list of independent trials. A trial depends on its number, the seed and the
 * data alone, so trials may run in any order and on any thread. */
#pragma once

#include "base/document.h"
#include "data/split.h"
#include "pipeline/fit/scoring.h"
#include "pipeline/fit/search.h"

typedef enum probe_kind { PROBE_KNOWN, PROBE_STRANGER, PROBE_KINDS } probe_kind;

/* Scores less the threshold. A probe counts if its margin is positive, so a known one with the
 * wrong name has -infinity. */
typedef struct margin_list {
    double *values;
    size_t count;
} margin_list;

/* How one pipeline did in one trial. */
typedef struct outcome {
    search_result search;          /* on the training side */
    split_score test;              /* of the chosen candidate: all of it, but see scored_trials */
    const split_score *candidates; /* each on the test side, with test_candidates */
    margin_list margins[PROBE_KINDS]; /* of the face model, with strangers */
    arena memory;                     /* also of later outcomes that were made together with it */
} outcome;

typedef struct trial_record {
    size_t train_rows, test_rows;
    const size_t *tested; /* the test rows, among those of evaluation_test_data */
    outcome *outcomes;    /* one per pipeline */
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
    size_t scored_trials;   /* so many, from the first on, keep each row's score for every class */
    metric_id metric;       /* that searches and comparisons go by */
    uint64_t stranger_seed; /* decides whom each trial leaves out */
    trial_record *records;
    struct evaluation **controls; /* the same with shuffled labels, options.shuffles times */
} evaluation;

/* Checks the request and lays out the trials, in scratch. */
FSP_MUST_USE fsp_status evaluation_plan(fsp_run *run, const fsp_spec *const *specs, size_t count,
                                        const fsp_data *data, const fsp_evaluate_options *options,
                                        evaluation **result);
/* Fills the records of `count` evaluations of the same data, as one list of tasks. */
FSP_MUST_USE fsp_status evaluation_run(fsp_run *run, evaluation *const *jobs, size_t count);
/* The records as the document of fsp_evaluate, owned by the scratch. */
FSP_MUST_USE fsp_status evaluation_describe(fsp_run *run, const evaluation *job, json_t **document);

/* As fsp_selection_stability. */
FSP_MUST_USE fsp_status selection_stability(fsp_run *run, const fsp_spec *spec,
                                            const fsp_data *data, fsp_evaluate_options options,
                                            json_t **document);

static inline const fsp_data *evaluation_test_data(const evaluation *job)
{
    return job->options.test ? &job->test : &job->data;
}

static inline size_t tested_candidates(const evaluation *job, size_t pipeline)
{
    return job->options.test_candidates ? job->specs[pipeline]->candidates : 1;
}

/* The trials of one repeat. */
static inline size_t evaluation_folds(const evaluation *job)
{
    return job->trials / job->options.repeats;
}

static inline const char *pipeline_name(const evaluation *job, size_t pipeline)
{
    const char *const *names = job->options.names;
    return names && names[pipeline] ? names[pipeline] : job->specs[pipeline]->text;
}

/* Whether the trials test on different samples. */
static inline bool evaluation_resamples(const evaluation *job)
{
    return job->trials > 1 && !job->options.test;
}
