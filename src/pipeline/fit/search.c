#include "pipeline/fit/search.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/random.h"
#include "data/split.h"
#include "pipeline/fit/scoring.h"

/* Over all the folds of a repeat. So many tell accuracies apart to 0.3%, and scoring every row
 * would make a search with knn quadratic. */
enum { MOST_SCORED_ROWS = 25000 };

typedef struct search {
    const fsp_data *data;
    split_plan plan;
    step_list *pipelines;
    size_t count;
    double *accuracies, *dimensions; /* pipelines x folds */
} search;

static fsp_status list_pipelines(fsp_run *run, const fsp_spec *const *specs, size_t count,
                                 search *job)
{
    for (size_t s = 0; s < count; s++) {
        if (specs[s]->candidates == 1)
            continue;
        if (!spec_classifies(specs[s]))
            return run_fail(run, FSP_ERROR_USAGE,
                            "candidates are compared by accuracy, so '%s' must end with a "
                            "classifier, such as '| knn'",
                            specs[s]->text);
        job->count += specs[s]->candidates;
    }
    TRY_SCRATCH(run, job->pipelines, job->count);
    step_list *next = job->pipelines;
    for (size_t s = 0; s < count; s++)
        for (size_t i = 0; specs[s]->candidates > 1 && i < specs[s]->candidates; i++)
            FSP_TRY(spec_candidate(run, specs[s], i, next++));
    return FSP_OK;
}

/* Keeps `count` rows, in their order, each with the same chance. */
static fsp_status sample_rows(fsp_run *run, size_t count, fsp_data *data)
{
    fsp_data all = *data;
    if (all.rows <= count)
        return FSP_OK;
    size_t *rows;
    TRY_SCRATCH(run, rows, count);
    random_stream random = {run->seed};
    for (size_t row = 0, kept = 0; kept < count; row++)
        if (random_below(&random, all.rows - row) < count - kept)
            rows[kept++] = row;
    return data_take_rows(run, &all, rows, count, data);
}

static fsp_status score_fold(fsp_run *run, void *shared, size_t fold)
{
    const search *job = shared;
    split_data parts;
    FSP_TRY(split_apply(run, &job->plan, fold, job->data, &parts));
    if (job->data->rows > MOST_SCORED_ROWS)
        FSP_TRY(sample_rows(run, (MOST_SCORED_ROWS - 1) / job->plan.folds + 1, &parts.test));
    split_score *results;
    TRY_SCRATCH_ZEROS(run, results, job->count);
    FSP_TRY(score_on_split(run, job->pipelines, job->count, &parts.train, &parts.test, results));
    for (size_t i = 0; i < job->count; i++) {
        job->accuracies[i * job->plan.trials + fold] = results[i].accuracy;
        job->dimensions[i * job->plan.trials + fold] = (double)results[i].dimension;
    }
    return FSP_OK;
}

static fsp_status pick_best(fsp_run *run, const search *job, size_t first, size_t candidates,
                            search_result *result)
{
    size_t folds = job->plan.trials;
    estimate *estimates;
    double *dimensions;
    TRY_SCRATCH(run, estimates, candidates);
    TRY_SCRATCH(run, dimensions, candidates);
    for (size_t i = 0; i < candidates; i++) {
        estimates[i] = estimate_mean(job->accuracies + (first + i) * folds, folds);
        dimensions[i] = mean_of_values(job->dimensions + (first + i) * folds, folds);
        if (estimates[i].mean > estimates[result->chosen].mean + 1e-12)
            result->chosen = i;
    }
    result->accuracies = estimates;
    result->dimensions = dimensions;
    return FSP_OK;
}

static fsp_status plan_folds(fsp_run *run, const fsp_search_options *options, search *job)
{
    size_t folds = options && options->folds ? options->folds : DEFAULT_INNER_FOLDS;
    size_t repeats = options && options->repeats ? options->repeats : 1;
    if (folds < 2 || folds > LIMIT_TRIALS || repeats > LIMIT_TRIALS / folds)
        return run_fail(run, FSP_ERROR_USAGE,
                        "a search needs at least 2 inner folds, and at most %u with its repeats",
                        LIMIT_TRIALS);
    if (!job->data->labels)
        return run_fail(run, FSP_ERROR_DATA, "comparing candidates needs labels");
    size_t spare;
    FSP_TRY(split_spare_groups(run, job->data, &spare));
    if (spare == 0) {
        run_warn(run, "no class has a second sample to hold out, so candidates cannot be compared; "
                      "using the first");
        return FSP_OK;
    }
    split_rule rule = {SPLIT_KFOLD, (double)min_size(folds, spare)};
    return split_plan_make(run, job->data, rule, repeats, &job->plan);
}

fsp_status search_candidates(fsp_run *run, const fsp_spec *const *specs, size_t count,
                             const fsp_data *data, const fsp_search_options *options,
                             search_result *results)
{
    for (size_t s = 0; s < count; s++)
        results[s] = (search_result){0};
    search job = {.data = data};
    FSP_TRY(list_pipelines(run, specs, count, &job));
    if (job.count)
        FSP_TRY(plan_folds(run, options, &job));
    size_t folds = job.plan.trials;
    if (folds == 0)
        return FSP_OK;

    double start = seconds_now();
    TRY_SCRATCH(run, job.accuracies, job.count * folds);
    TRY_SCRATCH(run, job.dimensions, job.count * folds);
    progress_scope outer = progress_enter(run, (double)folds / ((double)folds + 1));
    FSP_TRY(parallel_tasks(run, folds, score_fold, &job));
    FSP_TRY(progress_leave(run, outer));

    for (size_t s = 0, first = 0; s < count; s++) {
        if (specs[s]->candidates == 1)
            continue;
        FSP_TRY(pick_best(run, &job, first, specs[s]->candidates, &results[s]));
        results[s].seconds = seconds_now() - start;
        first += specs[s]->candidates;
    }
    return FSP_OK;
}
