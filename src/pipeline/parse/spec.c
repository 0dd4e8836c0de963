#include "pipeline/parse/spec.h"

#include "methods/recipe.h"

bool spec_classifies(const fsp_spec *spec)
{
    return spec->slots[spec->length - 1].steps[0].stage->role == STAGE_CLASSIFY;
}

fsp_status spec_recipe(fsp_run *run, const fsp_spec *spec, size_t candidate, recipe *result)
{
    result->length = spec->length;
    TRY_SCRATCH(run, result->steps, spec->length);
    for (size_t position = spec->length; position-- > 0;) {
        const spec_slot *slot = &spec->slots[position];
        result->steps[position] = &slot->steps[candidate % slot->count];
        candidate /= slot->count;
    }
    return FSP_OK;
}

fsp_status recipe_text(fsp_run *run, arena *owner, recipe steps, bool brief, const char **text)
{
    text_builder joined = text_in(owner);
    for (size_t i = 0; i < steps.length; i++)
        FSP_TRY(text_append(run, &joined, "%s%s", i ? " | " : "",
                            brief ? steps.steps[i]->brief : steps.steps[i]->text));
    *text = joined.characters;
    return FSP_OK;
}

static fsp_status create(fsp_run *run, arena *memory, const char *text, fsp_spec **result)
{
    fsp_spec *spec;
    TRY_ALLOC(run, memory, spec, 1);
    FSP_TRY(spec_parse(run, memory, text, spec));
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
    return data->width ? FACE_PIPELINE : "standardize | lda | knn(k={1,5,15})";
}
