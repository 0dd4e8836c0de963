/* Specs, and the stages that they may name. */
#include "methods/defaults.h"
#include "pipeline/parse/spec.h"
#include "registry/registry.h"

static fsp_status create(fsp_run *run, arena *memory, const char *text, fsp_spec **result)
{
    fsp_spec *spec;
    TRY_ALLOC(run, memory, spec, 1);
    FSP_TRY(spec_parse(run, stage_registry, memory, text, spec));
    arena_move(&spec->memory, memory);
    *result = spec;
    return FSP_OK;
}

fsp_status fsp_spec_parse(fsp_context *context, const char *text, fsp_spec **spec)
{
    fsp_run run = run_begin(context, "parsing");
    arena memory = {0};
    *spec = NULL;
    fsp_status status = create(&run, &memory, text, spec);
    arena_free(&memory);
    return run_end(&run, status);
}

bool fsp_spec_uses_embedder(const fsp_spec *spec)
{
    return spec_embedding_use(spec) != EMBEDDINGS_UNUSED;
}

bool fsp_spec_takes_missing(const fsp_spec *spec)
{
    for (size_t i = 0; i < spec->slots[0].count; i++)
        if (!spec->slots[0].steps[i].takes_missing)
            return false;
    return true;
}

void fsp_spec_free(fsp_spec *spec)
{
    if (spec)
        arena_free(&spec->memory);
}

const char *fsp_default_pipeline(const fsp_data *data)
{
    return data->width && !data->missing ? FACE_PIPELINE : table_pipeline(data);
}

fsp_status fsp_stages_describe(fsp_context *context, char **json)
{
    fsp_run run = run_begin(context, "describing");
    return run_end(&run, registry_describe(&run, json));
}
