#include "fuzz/support.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    fsp_experiment *experiment;
    FSP_TRY(fsp_experiment_open(run->context, fuzz_file(input), &experiment));
    fsp_reproduce_options options = {.repeats = 1, .search = {.folds = 2}};
    char *json;
    fsp_status status = fsp_reproduce(run->context, experiment, fuzz_images(run), &options, &json);
    if (status == FSP_OK)
        fsp_text_free(json);
    fsp_experiment_free(experiment);
    return status;
}
