/* The trials' records as one JSON document. */
#include "eval/trials/sections.h"

typedef double (*outcome_measure)(const outcome *result);

static double accuracy_of(const outcome *result)
{
    return result->test.accuracy;
}

static double balanced_accuracy_of(const outcome *result)
{
    return result->balanced_accuracy;
}

static fsp_status measure_trials(fsp_run *run, const evaluation *job, size_t pipeline,
                                 outcome_measure measure, double **values)
{
    TRY_SCRATCH(run, *values, job->trials);
    for (size_t trial = 0; trial < job->trials; trial++)
        (*values)[trial] = measure(&job->records[trial].outcomes[pipeline]);
    return FSP_OK;
}

/* The trials of one shuffle share its labels, so with several shuffles each counts as one value. */
static fsp_status describe_control(fsp_run *run, const evaluation *job, size_t pipeline,
                                   outcome_measure measure, const char *key, json_t *control)
{
    size_t shuffles = job->options.shuffles;
    double *means, *values;
    TRY_SCRATCH(run, means, shuffles);
    for (size_t i = 0; i < shuffles; i++) {
        FSP_TRY(measure_trials(run, job->controls[i], pipeline, measure, &values));
        if (shuffles == 1)
            return document_set(run, control, key, estimate_over_trials(job, values));
        means[i] = mean_of_values(values, job->trials);
    }
    return document_set(run, control, key,
                        estimate_as_json(estimate_mean(means, shuffles), means, shuffles));
}

static fsp_status describe_measure(fsp_run *run, const evaluation *job, size_t pipeline,
                                   outcome_measure measure, const char *key, json_t *result)
{
    double *values;
    FSP_TRY(measure_trials(run, job, pipeline, measure, &values));
    FSP_TRY(document_set(run, result, key, estimate_over_trials(job, values)));
    if (!job->options.shuffles)
        return FSP_OK;
    if (!json_object_get(result, "shuffled"))
        FSP_TRY(document_set(run, result, "shuffled", json_object()));
    return describe_control(run, job, pipeline, measure, key, json_object_get(result, "shuffled"));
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
    FSP_TRY(describe_candidates(run, job, pipeline, result));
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
    FSP_TRY(describe_comparisons(run, job, *document));
    return job->options.strangers ? describe_open_set(run, job, *document) : FSP_OK;
}
