#include "pipeline/parse/spec.h"

#include "base/text.h"

bool spec_classifies(const fsp_spec *spec)
{
    return spec->slots[spec->length - 1].steps[0].stage->role == STAGE_CLASSIFY;
}

embedding_use spec_embedding_use(const fsp_spec *spec)
{
    embedding_use most = EMBEDDINGS_UNUSED;
    for (const spec_slot *slot = spec->slots; slot < spec->slots + spec->length; slot++)
        for (size_t i = 0; i < slot->count; i++)
            most = max_size(most, slot->steps[i].embedding_use);
    return most;
}

fsp_status spec_candidate(fsp_run *run, const fsp_spec *spec, size_t candidate, step_list *result)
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

fsp_status step_list_text(fsp_run *run, arena *owner, step_list steps, bool brief,
                          const char **text)
{
    text_builder joined = text_in(owner);
    for (size_t i = 0; i < steps.length; i++)
        FSP_TRY(text_append(run, &joined, "%s%s", i ? " | " : "",
                            brief ? steps.steps[i]->brief : steps.steps[i]->text));
    *text = joined.characters;
    return FSP_OK;
}
