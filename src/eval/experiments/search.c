/* A search that is made once for a whole experiment. The value with the best cross-validated
 * accuracy, averaged over the curves, wins; of equals, the first. */
#include "eval/experiments/experiment.h"
#include "eval/trials/evaluation.h"

static size_t best_value(const search_result *curves, size_t count, size_t values)
{
    size_t best = 0;
    double highest = 0;
    for (size_t value = 0; value < values; value++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += curves[i].candidates[value].score.mean;
        if (sum > highest + 1e-12) {
            highest = sum;
            best = value;
        }
    }
    return best;
}

static fsp_status describe_candidates(fsp_run *run, const fsp_spec *spec,
                                      const candidate_score *scores, size_t chosen, json_t *curve)
{
    json_t *list;
    FSP_TRY(document_add_list(run, curve, "candidates", &list));
    for (size_t i = 0; i < spec->candidates; i++) {
        step_list steps;
        const char *text;
        FSP_TRY(spec_candidate(run, spec, i, &steps));
        FSP_TRY(step_list_text(run, &run->scratch, steps, true, &text));
        FSP_TRY(document_append(run, list,
                                json_pack("{ss si s{sf sf}}", "pipeline", text, "trials",
                                          (int)(i == chosen), "inner", "mean", scores[i].score.mean,
                                          "ci95", scores[i].score.ci95)));
        if (i == chosen)
            FSP_TRY(document_set(run, curve, "chosen", json_string(text)));
    }
    return FSP_OK;
}

fsp_status experiment_search(fsp_run *run, const json_t *search, const fsp_data *data,
                             const fsp_evaluate_options *options, json_t *settings,
                             json_t *described)
{
    const json_t *curves = json_object_get(search, "curves");
    size_t count = json_array_size(curves);
    const fsp_spec **specs;
    evaluation *job;
    split_data parts;
    FSP_TRY(experiment_curves(run, search, settings, &specs));
    FSP_TRY(evaluation_plan(run, specs, count, data, options, &job));
    FSP_TRY(split_apply(run, &job->plan, 0, &job->data, &parts));

    fsp_search_options folds = {
        .folds = options->search.folds,
        .metric = options->search.metric,
        .repeats = min_size(experiment_count(search, "repeats", 1), options->repeats)};
    search_result *results;
    TRY_SCRATCH(run, results, count);
    FSP_TRY(search_candidates(run, specs, count, &parts.train, &folds, results));
    if (!results->candidates)
        return run_fail(run, FSP_ERROR_DATA,
                        "a search needs a class with two or more training samples");

    size_t chosen = best_value(results, count, specs[0]->candidates);
    for (size_t i = 0; i < count; i++) {
        json_t *curve = json_pack(
            "{ss ss ss so sI}", "name", experiment_text(json_array_get(curves, i), "name"),
            "pipeline", specs[i]->text, "parameter", experiment_text(search, "parameter"), "value",
            json_copy(json_array_get(json_object_get(search, "values"), chosen)), "repeats",
            (json_int_t)folds.repeats);
        FSP_TRY(document_append(run, described, curve));
        FSP_TRY(describe_candidates(run, specs[i], results[i].candidates, chosen, curve));
    }
    return experiment_settle(run, search, chosen, settings);
}
