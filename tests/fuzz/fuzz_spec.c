#include "fuzz/support.h"
#include "pipeline/parse/spec.h"
#include "registry/registry.h"

#include <string.h>

/* A model file relies on this: a recipe, written out, parses to itself. */
static fsp_status check_written_form(fsp_run *run, const fsp_spec *spec)
{
    step_list steps;
    fsp_spec again;
    const char *first, *second;
    FSP_TRY(spec_candidate(run, spec, spec->candidates - 1, &steps));
    FSP_TRY(step_list_text(run, &run->scratch, steps, false, &first));
    fsp_status status = spec_parse(run, stage_registry, &run->scratch, first, &again);
    if (status == FSP_ERROR_MEMORY)
        return status;
    REQUIRE(status == FSP_OK && again.candidates == 1);
    FSP_TRY(spec_candidate(run, &again, 0, &steps));
    FSP_TRY(step_list_text(run, &run->scratch, steps, false, &second));
    REQUIRE(strcmp(first, second) == 0);
    return FSP_OK;
}

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    char *text;
    TRY_SCRATCH_ZEROS(run, text, input.size + 1);
    memcpy(text, input.bytes, input.size);
    fsp_spec spec;
    FSP_TRY(spec_parse(run, stage_registry, &run->scratch, text, &spec));
    FSP_TRY(check_written_form(run, &spec));
    fsp_model *model;
    const fsp_data *images = fuzz_images(run);
    FSP_TRY(fsp_fit(run->context, &spec, images, &(fsp_search_options){.folds = 2}, &model));
    fuzz_use_model(run, model, images);
    fsp_model_free(model);
    return FSP_OK;
}
