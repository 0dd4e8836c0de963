/* The trials' records as one JSON document. */
#include "base/document.h"
#include "eval/trials.h"

typedef double (*outcome_measure)(const outcome *result);

static double accuracy_of(const outcome *result)
{
    return result->test.accuracy;
}

static double balanced_accuracy_of(const outcome *result)
{
    return result->balanced_accuracy;
}

static fsp_status describe_measure(fsp_run *run, const evaluation *job, size_t pipeline,
                                   outcome_measure measure, const char *key, json_t *result)
{
    double *values;
    TRY_SCRATCH(run, values, job->trials);
    for (size_t trial = 0; trial < job->trials; trial++)
        values[trial] = measure(&job->records[trial].outcomes[pipeline]);
    estimate summary = estimate_mean(values, job->trials);
    /* Repeats on one test set say nothing of how other test samples would do. */
    if (job->trials == 1 || job->options.test)
        summary.ci95 = fmax(summary.ci95, proportion_ci95(summary.mean, job->records->test_rows));
    return document_set(run, result, key,
                        json_pack("{sf sf sf so}", "mean", summary.mean, "std", summary.std, "ci95",
                                  summary.ci95, "trials", document_reals(values, job->trials)));
}

static fsp_status describe_choices(fsp_run *run, const evaluation *job, size_t pipeline,
                                   json_t *result)
{
    const fsp_spec *spec = job->specs[pipeline];
    json_int_t *wins;
    json_t *list;
    TRY_SCRATCH_ZEROS(run, wins, spec->candidates);
    for (size_t trial = 0; trial < job->trials; trial++)
        wins[job->records[trial].outcomes[pipeline].search.chosen]++;
    FSP_TRY(document_add_list(run, result, "chosen", &list));
    for (size_t i = 0; spec->candidates > 1 && i < spec->candidates; i++) {
        if (!wins[i])
            continue;
        recipe steps;
        const char *text;
        FSP_TRY(spec_recipe(run, spec, i, &steps));
        FSP_TRY(recipe_text(run, &run->scratch, steps, true, &text));
        FSP_TRY(
            document_append(run, list, json_pack("{ss sI}", "pipeline", text, "trials", wins[i])));
    }
    return FSP_OK;
}

static fsp_status describe_costs(fsp_run *run, const evaluation *job, size_t pipeline,
                                 json_t *result)
{
    double dimension = 0, fitting = 0, predicting = 0, trials = (double)job->trials;
    for (size_t trial = 0; trial < job->trials; trial++) {
        const outcome *one = &job->records[trial].outcomes[pipeline];
        dimension += (double)one->test.dimension;
        fitting += one->search.seconds + one->test.fit_seconds;
        predicting += one->test.predict_seconds;
    }
    FSP_TRY(document_set(run, result, "dimension", document_number(dimension / trials)));
    FSP_TRY(document_set(run, result, "fit_seconds", json_real(fitting / trials)));
    return document_set(run, result, "predict_seconds", json_real(predicting / trials));
}

static fsp_status describe_pipeline(fsp_run *run, const evaluation *job, size_t pipeline,
                                    json_t *results)
{
    json_t *result = json_pack("{ss}", "pipeline", job->specs[pipeline]->text);
    FSP_TRY(document_append(run, results, result));
    FSP_TRY(describe_measure(run, job, pipeline, accuracy_of, "accuracy", result));
    FSP_TRY(
        describe_measure(run, job, pipeline, balanced_accuracy_of, "balanced_accuracy", result));
    FSP_TRY(describe_costs(run, job, pipeline, result));
    return describe_choices(run, job, pipeline, result);
}

static fsp_status describe_evaluation(fsp_run *run, const evaluation *job, json_t **document)
{
    double training = 0, testing = 0;
    for (size_t trial = 0; trial < job->trials; trial++) {
        training += (double)job->records[trial].train_rows;
        testing += (double)job->records[trial].test_rows;
    }
    *document =
        json_pack("{sI sI sI ss sI sI so so sI}", "samples", (json_int_t)job->data.rows, "features",
                  (json_int_t)job->data.features, "classes", (json_int_t)job->data.classes, "split",
                  job->options.test ? "test set" : job->options.split, "repeats",
                  (json_int_t)job->options.repeats, "trials", (json_int_t)job->trials,
                  "train_samples", document_number(rint(training / (double)job->trials)),
                  "test_samples", document_number(rint(testing / (double)job->trials)),
                  "duplicates", (json_int_t)job->duplicates);
    json_t *results;
    FSP_TRY(document_own(run, *document));
    FSP_TRY(document_add_list(run, *document, "results", &results));
    for (size_t pipeline = 0; pipeline < job->pipelines; pipeline++)
        FSP_TRY(describe_pipeline(run, job, pipeline, results));
    return FSP_OK;
}

static fsp_status evaluate(fsp_run *run, const fsp_spec *const *specs, size_t count,
                           const fsp_data *data, const fsp_evaluate_options *options, char **json)
{
    evaluation *job;
    json_t *document;
    FSP_TRY(evaluation_plan(run, specs, count, data, options, &job));
    FSP_TRY(evaluation_run(run, job));
    FSP_TRY(describe_evaluation(run, job, &document));
    return document_text(run, document, json);
}

fsp_status fsp_evaluate(fsp_context *context, const fsp_spec *const *specs, size_t count,
                        const fsp_data *data, const fsp_evaluate_options *options, char **json)
{
    fsp_run run = run_begin(context, "evaluating");
    return run_end(&run, evaluate(&run, specs, count, data, options, json));
}
