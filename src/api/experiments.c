/* Experiments, and reproducing them. */
#include "api/options.h"
#include "eval/experiments/experiment.h"
#include "report/methods.h"

fsp_status fsp_experiment_open(fsp_context *context, const char *name, fsp_experiment **experiment)
{
    fsp_run run = run_begin(context, "reading");
    arena memory = {0};
    *experiment = arena_zeros(&run, &memory, 1, sizeof **experiment);
    if (!*experiment)
        return run_end(&run, FSP_ERROR_MEMORY);
    (*experiment)->memory = memory;
    fsp_status status = run_locate(&run, experiment_read(&run, name, *experiment), name);
    if (status != FSP_OK) {
        fsp_experiment_free(*experiment);
        *experiment = NULL;
    }
    return run_end(&run, status);
}

void fsp_experiment_free(fsp_experiment *experiment)
{
    if (!experiment)
        return;
    json_decref(experiment->file);
    arena_free(&experiment->memory);
}

fsp_load_options fsp_experiment_load_options(const fsp_experiment *experiment)
{
    return experiment->loading;
}

fsp_status fsp_experiments_describe(fsp_context *context, char **json)
{
    fsp_run run = run_begin(context, "describing");
    return run_end(&run, experiments_describe(&run, json));
}

static fsp_status reproduce(fsp_run *run, const fsp_experiment *experiment, const fsp_data *data,
                            const fsp_reproduce_options *options, char **json)
{
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(CHECK_RESERVED(run, &options->search));
    json_t *document;
    FSP_TRY(experiment_reproduce(run, experiment, data, options, &document));
    FSP_TRY(add_reproduction_methods(run, data, &options->search, document));
    return document_text(run, document, json);
}

fsp_status fsp_reproduce(fsp_context *context, const fsp_experiment *experiment,
                         const fsp_data *data, const fsp_reproduce_options *options, char **json)
{
    fsp_run run = run_begin(context, "reproducing");
    return run_end(&run, reproduce(&run, experiment, data, OR_DEFAULTS(options), json));
}
