/* Measuring pipelines on splits of the data. */
#include "api/options.h"
#include "eval/trials/trials.h"

static fsp_status check_options(fsp_run *run, const fsp_evaluate_options *options)
{
    FSP_TRY(CHECK_RESERVED(run, options));
    return CHECK_RESERVED(run, &options->search);
}

static fsp_status evaluate(fsp_run *run, const fsp_spec *const *specs, size_t count,
                           const fsp_data *data, const fsp_evaluate_options *options, char **json)
{
    evaluation *job;
    json_t *document;
    FSP_TRY(check_options(run, options));
    FSP_TRY(evaluation_plan(run, specs, count, data, options, &job));
    FSP_TRY(evaluation_run(run, &job, 1));
    FSP_TRY(evaluation_describe(run, job, &document));
    return document_text(run, document, json);
}

fsp_status fsp_evaluate(fsp_context *context, const fsp_spec *const *specs, size_t count,
                        const fsp_data *data, const fsp_evaluate_options *options, char **json)
{
    fsp_run run = run_begin(context, "evaluating");
    return run_end(&run, evaluate(&run, specs, count, data, OR_DEFAULTS(options), json));
}

fsp_status fsp_selection_stability(fsp_context *context, const fsp_spec *spec, const fsp_data *data,
                                   const fsp_evaluate_options *options, char **json)
{
    fsp_run run = run_begin(context, "selecting again");
    options = OR_DEFAULTS(options);
    fsp_status status = check_options(&run, options);
    if (status == FSP_OK)
        status = selection_stability(&run, spec, data, *options, json);
    return run_end(&run, status);
}
