#include "methods/classify/blend/held_out.h"

#include "base/parallel.h"
#include "data/split.h"
#include "metrics/metrics.h"

/* A few temperatures and weights are well settled by so many rows. */
enum { MOST_ROWS = 100000, ENOUGH_SCORED_ROWS = 15000 };

typedef struct validation {
    const stage_members *members;
    fsp_data data;
    split_plan plan;
    size_t count;   /* of the folds that are scored */
    size_t *trials; /* of each, in the plan */
    size_t *starts; /* of each, among the held-out rows */
    held_out *result;
} validation;

/* Appends a fold's test rows, unless they weigh nothing or would leave one class to learn from. */
static fsp_status add_fold(fsp_run *run, validation *job, size_t trial)
{
    const fsp_data *data = &job->data;
    held_out *result = job->result;
    bool *is_test, two_classes = false;
    FSP_TRY(split_mark(run, &job->plan, trial, &is_test));
    size_t end = result->rows;
    int32_t first_label = -1;
    double tested = 0;
    for (size_t row = 0; row < data->rows; row++) {
        double weight = data->weights ? data->weights[row] : 1;
        if (is_test[row]) {
            result->labels[end] = data->labels[row];
            result->weights[end++] = weight;
            tested += weight;
        } else if (weight > 0) {
            first_label = first_label < 0 ? data->labels[row] : first_label;
            two_classes |= data->labels[row] != first_label;
        }
    }
    if (two_classes && tested > 0) {
        job->trials[job->count] = trial;
        job->starts[job->count++] = result->rows;
        result->rows = end;
    }
    return FSP_OK;
}

static fsp_status plan_folds(fsp_run *run, validation *job, size_t folds)
{
    held_out *result = job->result;
    size_t spare;
    FSP_TRY(split_spare_groups(run, &job->data, &spare));
    if (spare < 2)
        return FSP_OK;
    split_rule rule = {SPLIT_KFOLD, (double)min_size(folds, spare)};
    FSP_TRY(split_plan_make(run, &job->data, rule, 1, &job->plan));
    TRY_SCRATCH(run, job->trials, job->plan.trials);
    TRY_SCRATCH(run, job->starts, job->plan.trials);
    TRY_SCRATCH(run, result->labels, job->data.rows);
    TRY_SCRATCH(run, result->weights, job->data.rows);
    for (size_t trial = 0; trial < job->plan.trials && result->rows < ENOUGH_SCORED_ROWS; trial++)
        FSP_TRY(add_fold(run, job, trial));
    double mean = 0;
    for (size_t row = 0; row < result->rows; row++)
        mean += result->weights[row] / (double)result->rows;
    for (size_t row = 0; row < result->rows; row++)
        result->weights[row] /= mean;
    return FSP_OK;
}

static fsp_status score_fold(fsp_run *run, void *shared, size_t fold)
{
    const validation *job = shared;
    const stage_members *members = job->members;
    split_data parts;
    FSP_TRY(split_apply(run, &job->plan, job->trials[fold], &job->data, &parts));
    for (size_t i = 0; i < members->count; i++) {
        double *scores = held_out_scores(job->result, i) + job->starts[fold] * job->data.classes;
        progress_scope outer = progress_enter(run, 1 / (double)members->count);
        FSP_TRY(members->try_out(run, members, i, &parts.train, &parts.test, scores));
        FSP_TRY(progress_leave(run, outer));
    }
    return FSP_OK;
}

fsp_status hold_out(fsp_run *run, const stage_members *members, const fsp_data *train, size_t folds,
                    held_out *result)
{
    *result = (held_out){.classes = train->classes};
    validation job = {members, *train, .result = result};
    bool *is_rare;
    size_t rare;
    FSP_TRY(rare_classes(run, train, &is_rare, &rare));
    FSP_TRY(data_sample_rows(run, MOST_ROWS, is_rare, &job.data));
    FSP_TRY(plan_folds(run, &job, folds));
    if (!result->rows)
        return FSP_OK;
    TRY_SCRATCH(run, result->scores, members->count * result->rows * result->classes);
    return parallel_tasks(run, job.count, score_fold, &job);
}
