/* How each candidate of a pipeline did, over the trials. */
#include "eval/trials/sections.h"

typedef struct candidate_view {
    const evaluation *job;
    size_t pipeline, candidate;
    const char *text;
    double *values; /* room for one per trial */
} candidate_view;

static const outcome *outcome_in(const candidate_view *view, size_t trial)
{
    return &view->job->records[trial].outcomes[view->pipeline];
}

static json_t *inner_score(const candidate_view *view, double *dimension)
{
    size_t count = 0;
    double widths = 0;
    *dimension = 0;
    for (size_t trial = 0; trial < view->job->trials; trial++) {
        const search_result *search = &outcome_in(view, trial)->search;
        if (search->candidates) {
            estimate summary = search->candidates[view->candidate].score;
            widths += summary.ci95;
            view->values[count++] = summary.mean;
            *dimension += search->candidates[view->candidate].dimension;
        }
    }
    *dimension = count ? *dimension / (double)count : NAN;
    /* The trials search nearly the same rows, so their mean is hardly surer than each. */
    return count ? json_pack("{sf sf}", "mean", mean_of_values(view->values, count), "ci95",
                             widths / (double)count)
                 : json_null();
}

/* Leaves the accuracies in view->values. */
static double test_accuracy(const candidate_view *view, double *dimension)
{
    *dimension = 0;
    for (size_t trial = 0; trial < view->job->trials; trial++) {
        const split_score *result = &outcome_in(view, trial)->candidates[view->candidate];
        view->values[trial] = result->accuracy;
        *dimension += (double)result->dimension;
    }
    *dimension /= (double)view->job->trials;
    return mean_of_values(view->values, view->job->trials);
}

/* Reads the trials' values that test_accuracy has left in the view. */
static json_t *test_estimate(const candidate_view *view)
{
    estimate summary = estimate_over_trials(view->job, METRIC_ACCURACY, view->values);
    return estimate_as_json(METRIC_ACCURACY, summary, view->values, view->job->trials);
}

static fsp_status list_candidate(fsp_run *run, const candidate_view *view, json_t *result)
{
    json_int_t wins = 0;
    for (size_t trial = 0; trial < view->job->trials; trial++)
        wins += outcome_in(view, trial)->search.chosen == view->candidate;
    if (wins)
        FSP_TRY(document_append(run, json_object_get(result, "chosen"),
                                json_pack("{ss sI}", "pipeline", view->text, "trials", wins)));
    double dimension;
    json_t *entry = json_pack("{ss sI so}", "pipeline", view->text, "trials", wins, "inner",
                              inner_score(view, &dimension));
    FSP_TRY(document_append(run, json_object_get(result, "candidates"), entry));
    if (view->job->options.test_candidates) {
        test_accuracy(view, &dimension);
        json_t *test = test_estimate(view);
        FSP_TRY(document_set(run, entry, "test", test));
        json_object_del(test, "trials");
    }
    return document_set(run, entry, "dimension", document_number(dimension));
}

static fsp_status keep_if_best(fsp_run *run, const candidate_view *view, double *best,
                               json_t *result)
{
    double dimension, accuracy = test_accuracy(view, &dimension);
    if (accuracy <= *best + 1e-12)
        return FSP_OK;
    *best = accuracy;
    return document_set(run, result, "best_on_test",
                        json_pack("{ss so so}", "pipeline", view->text, "dimension",
                                  document_number(dimension), "accuracy", test_estimate(view)));
}

fsp_status describe_candidates(fsp_run *run, const evaluation *job, size_t pipeline, json_t *result)
{
    const fsp_spec *spec = job->specs[pipeline];
    candidate_view view = {.job = job, .pipeline = pipeline};
    double best = -1;
    TRY_SCRATCH(run, view.values, job->trials);
    FSP_TRY(document_set(run, result, "chosen", json_array()));
    FSP_TRY(document_set(run, result, "candidates", json_array()));
    for (; view.candidate < spec->candidates; view.candidate++) {
        step_list steps;
        FSP_TRY(spec_candidate(run, spec, view.candidate, &steps));
        FSP_TRY(step_list_text(run, &run->scratch, steps, true, &view.text));
        if (spec->candidates > 1)
            FSP_TRY(list_candidate(run, &view, result));
        if (job->options.test_candidates)
            FSP_TRY(keep_if_best(run, &view, &best, result));
    }
    return FSP_OK;
}
