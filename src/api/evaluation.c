/* Measuring pipelines on splits of the data. */
#include "api/options.h"
#include "eval/trials/predictions.h"
#include "face/enrolment/subjects.h"
#include "face/loading/embeddings.h"
#include "pipeline/fit/measurements.h"
#include "report/methods.h"

#include <string.h>

static fsp_status check_options(fsp_run *run, const fsp_evaluate_options *options)
{
    FSP_TRY(CHECK_RESERVED(run, options));
    return CHECK_RESERVED(run, &options->search);
}

static fsp_status check_names(fsp_run *run, const char *const *names, size_t count)
{
    for (size_t i = 0; names && i < count; i++) {
        if (!names[i])
            continue;
        json_t *text = json_string(names[i]);
        bool sound = json_string_length(text) > 0;
        json_decref(text);
        if (!sound)
            return run_fail(run, FSP_ERROR_USAGE, "the name of pipeline %zu is empty or not UTF-8",
                            i + 1);
        for (size_t j = 0; j < i; j++)
            if (names[j] && strcmp(names[i], names[j]) == 0)
                return run_fail(run, FSP_ERROR_USAGE, "two pipelines are named '%s'", names[i]);
    }
    return FSP_OK;
}

/* The test data gets those of the training data's network. */
static fsp_status supply_embeddings(fsp_run *run, const fsp_spec *const *specs, size_t count,
                                    const fsp_data **data, fsp_evaluate_options *options)
{
    embedding_use use = options->strangers ? EMBEDDINGS_IF_ANY : EMBEDDINGS_UNUSED;
    for (size_t i = 0; i < count; i++)
        use = max_size(use, spec_embedding_use(specs[i]));
    FSP_TRY(embeddings_for_training(run, use, data));
    if (!options->test || use == EMBEDDINGS_UNUSED)
        return FSP_OK;
    const char *identity = (*data)->embeddings.network;
    fsp_model trained = {.input = data_form_of(*data), .network = identity};
    FSP_TRY(embeddings_for_model(run, &trained, &options->test));
    row_embeddings tested = options->test->embeddings;
    if (identity && (!tested.size || strcmp(identity, tested.network) != 0))
        return run_fail(run, FSP_ERROR_USAGE,
                        "the test data was loaded with another embedder than the training data");
    return FSP_OK;
}

static fsp_status evaluate(fsp_run *run, const fsp_spec *const *specs, size_t count,
                           const fsp_data *data, const fsp_evaluate_options *options, char **json)
{
    evaluation *job;
    json_t *document;
    FSP_TRY(check_options(run, options));
    FSP_TRY(check_names(run, options->names, count));
    fsp_evaluate_options settled = *options;
    for (size_t i = 0; i < count && !options->strangers; i++)
        FSP_TRY(refuse_measurements(run, specs[i], data));
    subjects_warn_of_testing(run, data);
    subjects_warn_of_testing(run, options->test);
    const fsp_data *embedded = data;
    FSP_TRY(supply_embeddings(run, specs, count, &embedded, &settled));
    FSP_TRY(apply_class_weight(run, &options->search, &embedded));
    FSP_TRY(evaluation_plan(run, specs, count, embedded, &settled, &job));
    FSP_TRY(evaluation_run(run, &job, 1));
    FSP_TRY(evaluation_describe(run, job, &document));
    FSP_TRY(add_evaluation_methods(run, data, options, document));
    FSP_TRY(predictions_deliver(run, job));
    return document_text(run, document, json);
}

fsp_status fsp_evaluate(fsp_context *context, const fsp_spec *const *specs, size_t count,
                        const fsp_data *data, const fsp_evaluate_options *options, char **json)
{
    fsp_run run = run_begin(context, "evaluating");
    return run_end(&run, evaluate(&run, specs, count, data, OR_DEFAULTS(options), json));
}

static fsp_status select_again(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                               const fsp_evaluate_options *options, char **json)
{
    json_t *document;
    const fsp_data *embedded = data;
    FSP_TRY(check_options(run, options));
    FSP_TRY(refuse_measurements(run, spec, data));
    FSP_TRY(embeddings_for_training(run, spec_embedding_use(spec), &embedded));
    FSP_TRY(apply_class_weight(run, &options->search, &embedded));
    FSP_TRY(selection_stability(run, spec, embedded, *options, &document));
    FSP_TRY(add_stability_methods(run, spec, data, &options->search, document));
    return document_text(run, document, json);
}

fsp_status fsp_selection_stability(fsp_context *context, const fsp_spec *spec, const fsp_data *data,
                                   const fsp_evaluate_options *options, char **json)
{
    fsp_run run = run_begin(context, "selecting again");
    return run_end(&run, select_again(&run, spec, data, OR_DEFAULTS(options), json));
}
