/* The trials' records as one JSON document. */
#include "eval/trials/sections.h"
#include "pipeline/fit/search.h"

#include <math.h>

static fsp_status describe_measure(fsp_run *run, const evaluation *job, size_t pipeline,
                                   metric_id metric, json_t *result)
{
    measure found;
    FSP_TRY(measure_trials(run, job, pipeline, metric, &found));
    if (isnan(found.mean))
        return document_set(run, result, metrics[metric].key, json_null());
    estimate summary;
    FSP_TRY(estimate_measure(run, job, &found, &summary));
    return document_set(run, result, metrics[metric].key,
                        estimate_as_json(metric, summary, found.values, job->trials));
}

/* The trials of one shuffle share its labels, so with several shuffles each counts as one value. */
static fsp_status describe_control(fsp_run *run, const evaluation *job, size_t pipeline,
                                   metric_id metric, json_t *control)
{
    size_t shuffles = job->options.shuffles;
    if (shuffles == 1)
        return describe_measure(run, job->controls[0], pipeline, metric, control);
    double *means;
    TRY_SCRATCH(run, means, shuffles);
    for (size_t i = 0; i < shuffles; i++) {
        arena mark = run->scratch;
        measure found;
        FSP_TRY(measure_trials(run, job->controls[i], pipeline, metric, &found));
        means[i] = found.mean;
        arena_rewind(&run->scratch, mark);
    }
    estimate summary = estimate_mean(means, shuffles);
    return document_set(run, control, metrics[metric].key,
                        isnan(summary.mean) ? json_null()
                                            : estimate_as_json(metric, summary, means, shuffles));
}

static fsp_status describe_metrics(fsp_run *run, const evaluation *job, size_t pipeline,
                                   json_t *result)
{
    for (metric_id metric = 0; metric < METRIC_COUNT; metric++)
        FSP_TRY(describe_measure(run, job, pipeline, metric, result));
    if (!job->options.shuffles)
        return FSP_OK;
    json_t *control = json_object();
    FSP_TRY(document_set(run, result, "shuffled", control));
    for (metric_id metric = 0; metric < METRIC_COUNT; metric++)
        FSP_TRY(describe_control(run, job, pipeline, metric, control));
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
    json_t *result = json_pack("{ss ss}", "name", pipeline_name(job, pipeline), "pipeline",
                               job->specs[pipeline]->text);
    FSP_TRY(document_append(run, results, result));
    FSP_TRY(describe_metrics(run, job, pipeline, result));
    FSP_TRY(describe_costs(run, job, pipeline, result));
    FSP_TRY(describe_candidates(run, job, pipeline, result));
    FSP_TRY(describe_curves(run, job, pipeline, result));
    return describe_errors(run, job, pipeline, result);
}

fsp_status evaluation_describe(fsp_run *run, const evaluation *job, json_t **document)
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
    for (size_t pipeline = 0; pipeline < job->pipelines; pipeline++) {
        arena mark = run->scratch;
        FSP_TRY(describe_pipeline(run, job, pipeline, results));
        arena_rewind(&run->scratch, mark);
    }
    const fsp_data *tested = evaluation_test_data(job);
    FSP_TRY(document_set(run, *document, "class_names",
                         document_names(tested->class_names, tested->classes)));
    FSP_TRY(document_set(run, *document, "seed", json_integer((json_int_t)run->seed)));
    FSP_TRY(document_set(run, *document, "metric", json_string(metrics[job->metric].key)));
    bool balanced = class_weight_is_balanced(&job->options.search);
    FSP_TRY(
        document_set(run, *document, "class_weight", json_string(balanced ? "balanced" : "none")));
    FSP_TRY(describe_comparisons(run, job, *document));
    return job->options.strangers ? describe_open_set(run, job, *document) : FSP_OK;
}
