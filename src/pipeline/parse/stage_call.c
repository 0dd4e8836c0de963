#include "pipeline/parse/stage_call.h"

#include "base/limits.h"
#include "base/text.h"

#include <string.h>

fsp_status too_many_candidates(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_USAGE, "a pipeline may have at most %u candidates",
                    LIMIT_CANDIDATES);
}

fsp_status spec_list_add(fsp_run *run, arena *owner, spec_list *items, const void *item,
                         size_t size)
{
    if (items->count == LIMIT_CANDIDATES)
        return too_many_candidates(run);
    if ((items->count & (items->count - 1)) == 0) {
        char *larger;
        TRY_ALLOC(run, owner, larger, max_size(2 * items->count, 1) * size);
        items->items = items->count ? memcpy(larger, items->items, items->count * size) : larger;
    }
    memcpy((char *)items->items + items->count++ * size, item, size);
    return FSP_OK;
}

static char *name_step(fsp_run *run, arena *owner, const fsp_stage *stage, text_builder arguments)
{
    return text_format(run, owner, arguments.length ? "%s(%s)" : "%s%s", stage->name,
                       arguments.characters);
}

/* `combination` numbers the choices among the members' candidates; the last varies fastest. */
static fsp_status write_members(fsp_run *run, arena *owner, const stage_call *call,
                                size_t combination, step *made, text_builder *all,
                                text_builder *given)
{
    const fsp_spec *specs = call->members.items;
    const char **full, **brief;
    made->member_count = call->members.count;
    TRY_ALLOC(run, owner, full, made->member_count);
    TRY_SCRATCH(run, brief, made->member_count);
    for (size_t i = made->member_count; i-- > 0; combination /= specs[i].candidates) {
        step_list steps;
        FSP_TRY(spec_candidate(run, &specs[i], combination % specs[i].candidates, &steps));
        for (size_t position = 0; position < steps.length; position++)
            made->tries_members |= steps.steps[position]->tries_members;
        made->embedding_use = max_size(made->embedding_use, spec_embedding_use(&specs[i]));
        made->takes_missing &= steps.steps[0]->takes_missing;
        FSP_TRY(step_list_text(run, owner, steps, false, &full[i]));
        FSP_TRY(step_list_text(run, &run->scratch, steps, true, &brief[i]));
    }
    for (size_t i = 0; i < made->member_count; i++) {
        FSP_TRY(text_append(run, all, "%s[%s]", all->length ? ", " : "", full[i]));
        FSP_TRY(text_append(run, given, "%s[%s]", given->length ? ", " : "", brief[i]));
    }
    made->members = full;
    return FSP_OK;
}

static fsp_status make_step(fsp_run *run, arena *owner, const stage_call *call,
                            const char *const *texts, size_t combination, step *made)
{
    const fsp_stage *stage = call->stage;
    void *values;
    TRY_POINTER(values, arena_zeros(run, owner, 1, stage_params_size(stage)));
    FSP_TRY(params_read(run, stage->params, texts, values));
    *made = (step){.stage = stage,
                   .registry = call->registry,
                   .params = values,
                   .tries_members = stage->tries_member || stage->chooses_members,
                   .embedding_use = stage->embedding_use,
                   .takes_missing = stage->fills_missing};

    arena mark = run->scratch;
    text_builder all = text_in(&run->scratch), given = all;
    FSP_TRY(params_write(run, stage->params, values, &all));
    for (size_t key = 0; key < MOST_PARAMS; key++)
        if (texts[key])
            FSP_TRY(text_append(run, &given, "%s%s=%s", given.length ? ", " : "",
                                stage->params->entries[key].name, texts[key]));
    if (stage->takes_members)
        FSP_TRY(write_members(run, owner, call, combination, made, &all, &given));
    TRY_POINTER(made->text, name_step(run, owner, stage, all));
    TRY_POINTER(made->brief, name_step(run, owner, stage, given));
    if (owner != &run->scratch)
        arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status expand_members(fsp_run *run, arena *owner, const stage_call *call,
                                 const char *const *texts, spec_list *steps)
{
    size_t combinations = 1;
    for (size_t i = 0; i < call->members.count; i++) {
        combinations *= ((const fsp_spec *)call->members.items)[i].candidates;
        if (combinations > LIMIT_CANDIDATES)
            return too_many_candidates(run);
    }
    for (size_t combination = 0; combination < combinations; combination++) {
        step made;
        FSP_TRY(make_step(run, owner, call, texts, combination, &made));
        FSP_TRY(spec_list_add(run, owner, steps, &made, sizeof made));
    }
    return FSP_OK;
}

/* Adds a step for every combination of the values of the parameters from `key` on. */
static fsp_status expand(fsp_run *run, arena *owner, const stage_call *call, size_t key,
                         const char **texts, spec_list *steps)
{
    if (key == params_count(call->stage->params))
        return expand_members(run, owner, call, texts, steps);
    const spec_list *values = &call->values[key];
    for (size_t i = 0; i < max_size(values->count, 1); i++) {
        texts[key] = values->count ? ((const char **)values->items)[i] : NULL;
        FSP_TRY(expand(run, owner, call, key + 1, texts, steps));
    }
    return FSP_OK;
}

fsp_status stage_call_expand(fsp_run *run, arena *owner, const stage_call *call, spec_list *steps)
{
    const char *texts[MOST_PARAMS] = {0};
    return expand(run, owner, call, 0, texts, steps);
}
