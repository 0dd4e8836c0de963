#include "pipeline/fit/search.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "data/split.h"
#include "metrics/intervals.h"
#include "pipeline/fit/scoring.h"

#include <string.h>

#include <math.h>

/* Over all the folds of a repeat. So many tell accuracies apart to 0.3%, and scoring every row
 * would make a search with knn quadratic. */
enum { MOST_SCORED_ROWS = 25000 };

static const double tie = 1e-12; /* scores this close differ by rounding alone */

typedef struct search {
    const fsp_data *data;
    split_plan plan;
    step_list *pipelines;
    size_t count;
    metric_id metric;
    bool one_standard_error;
    metric_part *parts; /* pipelines x folds x parts_per_fold, of the metric */
    size_t parts_per_fold;
    metric_part *accuracies; /* pipelines x folds */
    double *dimensions;      /* likewise */
} search;

static fsp_status list_pipelines(fsp_run *run, const fsp_spec *const *specs, size_t count,
                                 search *job)
{
    for (size_t s = 0; s < count; s++) {
        if (specs[s]->candidates == 1)
            continue;
        if (!spec_classifies(specs[s]))
            return run_fail(run, FSP_ERROR_USAGE,
                            "candidates are compared by their predictions, so '%s' must end with a "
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

static fsp_status score_fold(fsp_run *run, void *shared, size_t fold)
{
    const search *job = shared;
    split_data sides;
    FSP_TRY(split_apply(run, &job->plan, fold, job->data, &sides));
    if (job->data->rows > MOST_SCORED_ROWS) {
        bool *is_rare;
        size_t rare;
        FSP_TRY(rare_classes(run, job->data, &is_rare, &rare));
        FSP_TRY(data_sample_rows(run, (MOST_SCORED_ROWS - 1) / job->plan.folds + 1, is_rare,
                                 &sides.test));
    }
    split_score *results;
    TRY_SCRATCH_ZEROS(run, results, job->count);
    for (size_t i = 0; i < job->count; i++) {
        size_t place = i * job->plan.trials + fold;
        results[i].parts[METRIC_ACCURACY] = job->accuracies + place;
        results[i].parts[job->metric] = job->parts + place * job->parts_per_fold;
    }
    FSP_TRY(score_on_split(run, job->pipelines, job->count, &sides.train, &sides.test, results));
    for (size_t i = 0; i < job->count; i++)
        job->dimensions[i * job->plan.trials + fold] = (double)results[i].dimension;
    return FSP_OK;
}

/* The folds of each repeat are pooled. */
static fsp_status estimate_over_folds(fsp_run *run, const split_plan *plan, metric_id metric,
                                      const metric_part *parts, size_t parts_per_fold,
                                      estimate *result)
{
    arena mark = run->scratch;
    double *values;
    TRY_SCRATCH(run, values, plan->trials);
    for (size_t first = 0; first < plan->trials; first += plan->folds)
        FSP_TRY(metric_pseudo_values(run, parts + first * parts_per_fold, plan->folds,
                                     parts_per_fold, values + first));
    *result = estimate_mean(values, plan->trials);
    double tested = (double)min_size(plan->rows, MOST_SCORED_ROWS) / (double)plan->folds;
    result->ci95 = interval_from_trials(metric, *result, plan->trials, tested,
                                        tested * (double)(plan->folds - 1));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status score_candidate(fsp_run *run, const search *job, size_t pipeline,
                                  candidate_score *result)
{
    size_t first = pipeline * job->plan.trials;
    FSP_TRY(estimate_over_folds(run, &job->plan, job->metric,
                                job->parts + first * job->parts_per_fold, job->parts_per_fold,
                                &result->score));
    FSP_TRY(estimate_over_folds(run, &job->plan, METRIC_ACCURACY, job->accuracies + first, 1,
                                &result->accuracy));
    result->dimension = mean_of_values(job->dimensions + first, job->plan.trials);
    return isnan(result->score.mean) ? metric_undefined(run, job->metric) : FSP_OK;
}

/* Repeats test the same rows again, so the error is that of one repeat's folds. */
static size_t simplest_near(const search *job, const candidate_score *scores, size_t count,
                            estimate best)
{
    double error = best.std / sqrt((double)job->plan.folds);
    size_t simplest = count;
    for (size_t i = 0; i < count; i++)
        if (metric_gain(job->metric, best.mean, scores[i].score.mean) <= error + tie &&
            (simplest == count || scores[i].dimension < scores[simplest].dimension))
            simplest = i;
    return simplest;
}

static fsp_status pick_best(fsp_run *run, const search *job, size_t first, size_t count,
                            search_result *result)
{
    candidate_score *scores;
    size_t best = 0;
    TRY_SCRATCH(run, scores, count);
    for (size_t i = 0; i < count; i++) {
        FSP_TRY(score_candidate(run, job, first + i, &scores[i]));
        if (metric_gain(job->metric, scores[i].score.mean, scores[best].score.mean) > tie)
            best = i;
    }
    result->candidates = scores;
    result->chosen =
        job->one_standard_error ? simplest_near(job, scores, count, scores[best].score) : best;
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

bool class_weight_is_balanced(const fsp_search_options *options)
{
    return options->class_weight && strcmp(options->class_weight, "balanced") == 0;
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
    FSP_TRY(metric_choose(run, options ? options->metric : NULL, data, &job.metric));
    job.one_standard_error = options && options->one_standard_error;
    job.parts_per_fold = metric_parts(job.metric, data->classes);
    TRY_SCRATCH_ZEROS(run, job.accuracies, job.count * folds);
    job.parts = job.accuracies;
    if (job.metric != METRIC_ACCURACY)
        TRY_SCRATCH_ZEROS(run, job.parts, job.count * folds * job.parts_per_fold);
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
