/* The pipeline language:
 *
 *     pipeline = slot { "|" slot }
 *     slot     = stage | "{" stage { "," stage } "}"
 *     stage    = name [ "(" [ argument { "," argument } ] ")" ]
 *     argument = name "=" values | "[" pipeline "]"
 *     values   = word | "{" item { "," item } "}"
 *     item     = word | number ".." number [ ":" number ]
 */
#include "base/limits.h"
#include "pipeline/scanner.h"
#include "pipeline/spec.h"
#include "stages/registry.h"

#include <string.h>
#include <strings.h>

typedef struct parser {
    scanner in;
    fsp_run *run;
    arena *owner;
    size_t depth; /* of brackets */
} parser;

/* Grows by doubling. */
typedef struct list {
    void *items;
    size_t count;
} list;

static fsp_status too_many_candidates(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_USAGE, "a pipeline may have at most %u candidates",
                    LIMIT_CANDIDATES);
}

static fsp_status list_add(parser *p, list *items, const void *item, size_t size)
{
    if (items->count == LIMIT_CANDIDATES)
        return too_many_candidates(p->run);
    if ((items->count & (items->count - 1)) == 0) {
        char *larger;
        TRY_ALLOC(p->run, p->owner, larger, max_size(2 * items->count, 1) * size);
        items->items = items->count ? memcpy(larger, items->items, items->count * size) : larger;
    }
    memcpy((char *)items->items + items->count++ * size, item, size);
    return FSP_OK;
}

/* One stage as written: the texts of each parameter's values. */
typedef struct stage_call {
    const fsp_stage *stage;
    list values[MOST_PARAMS];
    list members;       /* of fsp_spec */
    void *trial_values; /* somewhere to check each value as it is read */
} stage_call;

static fsp_status add_value(parser *p, stage_call *call, size_t key, const char *text)
{
    FSP_TRY(param_read(p->run, &call->stage->params->entries[key], text, call->trial_values));
    return list_add(p, &call->values[key], &text, sizeof text);
}

static fsp_status range_number(parser *p, const char *word, double *number)
{
    const char *end;
    *number = real_parse(word, &end);
    return *end || !isfinite(*number)
               ? run_fail(p->run, FSP_ERROR_USAGE, "a range needs numbers, not '%s'", word)
               : FSP_OK;
}

static fsp_status parse_range(parser *p, stage_call *call, size_t key, const char *first_word)
{
    const char *start = p->in.place, *last_word, *stride_word = "1";
    FSP_TRY(scan_word(&p->in, "the end of the range", &last_word));
    if (scan_symbol(&p->in, ":"))
        FSP_TRY(scan_word(&p->in, "the step of the range", &stride_word));
    p->in.place = start;
    double first, last, stride;
    FSP_TRY(range_number(p, first_word, &first));
    FSP_TRY(range_number(p, last_word, &last));
    FSP_TRY(range_number(p, stride_word, &stride));
    if (last < first || stride <= 0)
        return run_fail(p->run, FSP_ERROR_USAGE, "a range must rise, as in {10..200:10}");
    for (size_t i = 0; (double)i <= (last - first) / stride + 1e-9; i++) {
        /* Rounded to twelve digits, so that 0.1 + 2 * 0.1 reads as 0.3. */
        double value = first + (double)i * stride;
        double scale = value != 0 ? pow(10, 11 - floor(log10(fabs(value)))) : 1;
        const char *text;
        TRY_POINTER(text, text_format(p->run, &p->run->scratch, "%s",
                                      real_format(rint(value * scale) / scale).characters));
        FSP_TRY(add_value(p, call, key, text));
    }
    return FSP_OK;
}

static fsp_status parse_values(parser *p, stage_call *call, size_t key)
{
    bool braced = scan_symbol(&p->in, "{");
    do {
        const char *word;
        FSP_TRY(scan_word(&p->in, "a value", &word));
        const char *place = p->in.place;
        if (scan_symbol(&p->in, "..")) {
            if (!braced)
                return run_fail(p->run, FSP_ERROR_USAGE, "put a range in braces: {10..200:10}");
            FSP_TRY(parse_range(p, call, key, word));
        } else {
            p->in.place = place;
            FSP_TRY(add_value(p, call, key, word));
        }
    } while (braced && scan_symbol(&p->in, ","));
    return braced ? scan_expect(&p->in, "}", "',' or '}'") : FSP_OK;
}

static fsp_status parse_key(parser *p, const fsp_stage *stage, size_t *key)
{
    const char *name;
    FSP_TRY(scan_word(&p->in, "a parameter's name", &name));
    size_t count = params_count(stage->params);
    for (*key = 0; *key < count; ++*key)
        if (strcasecmp(name, stage->params->entries[*key].name) == 0)
            return FSP_OK;
    if (count == 0)
        return run_fail(p->run, FSP_ERROR_USAGE, "%s has no parameters", stage->name);
    text_builder names = text_in(&p->run->scratch);
    for (size_t i = 0; i < count; i++)
        FSP_TRY(text_append(p->run, &names, "%s%s", i ? ", " : "", stage->params->entries[i].name));
    return run_fail(p->run, FSP_ERROR_USAGE, "%s has no parameter '%s'; write key=value with %s",
                    stage->name, name, names.characters);
}

static fsp_status parse_pipeline(parser *p, fsp_spec *spec);

static fsp_status parse_member(parser *p, stage_call *call)
{
    if (!call->stage->takes_members)
        return run_fail(p->run, FSP_ERROR_USAGE, "%s takes no pipelines in brackets",
                        call->stage->name);
    if (call->stage->tries_member && call->members.count)
        return run_fail(p->run, FSP_ERROR_USAGE, "%s takes one pipeline in brackets",
                        call->stage->name);
    if (++p->depth > LIMIT_NESTING || call->members.count == LIMIT_STAGES)
        return run_fail(p->run, FSP_ERROR_USAGE,
                        "brackets may nest %u deep, and a stage may have %u", LIMIT_NESTING,
                        LIMIT_STAGES);
    fsp_spec member;
    FSP_TRY(parse_pipeline(p, &member));
    p->depth--;
    FSP_TRY(scan_expect(&p->in, "]", "'|' or ']'"));
    if ((call->stage->needs & FSP_NEEDS_CLASSIFIERS) && !spec_classifies(&member))
        return run_fail(p->run, FSP_ERROR_USAGE,
                        "a pipeline in %s must end with a classifier, such as '| knn'",
                        call->stage->name);
    return list_add(p, &call->members, &member, sizeof member);
}

static fsp_status parse_arguments(parser *p, stage_call *call)
{
    if (!scan_symbol(&p->in, "(") || scan_symbol(&p->in, ")"))
        return FSP_OK;
    do {
        if (scan_symbol(&p->in, "[")) {
            FSP_TRY(parse_member(p, call));
            continue;
        }
        size_t key;
        FSP_TRY(parse_key(p, call->stage, &key));
        if (call->values[key].count)
            return run_fail(p->run, FSP_ERROR_USAGE, "%s is given twice",
                            call->stage->params->entries[key].name);
        FSP_TRY(scan_expect(&p->in, "=", "'=' and a value"));
        FSP_TRY(parse_values(p, call, key));
    } while (scan_symbol(&p->in, ","));
    return scan_expect(&p->in, ")", "',' or ')'");
}

static size_t params_size(const fsp_stage *stage)
{
    return stage->params ? stage->params->size : 0;
}

static fsp_status name_step(parser *p, const fsp_stage *stage, text_builder arguments,
                            const char **text)
{
    TRY_POINTER(*text, text_format(p->run, p->owner, arguments.length ? "%s(%s)" : "%s%s",
                                   stage->name, arguments.characters));
    return FSP_OK;
}

/* `combination` numbers the choices among the members' candidates; the last varies fastest. */
static fsp_status write_members(parser *p, const stage_call *call, size_t combination, step *made,
                                text_builder *all, text_builder *given)
{
    const fsp_spec *specs = call->members.items;
    const char **full, **brief;
    made->member_count = call->members.count;
    TRY_ALLOC(p->run, p->owner, full, made->member_count);
    TRY_SCRATCH(p->run, brief, made->member_count);
    for (size_t i = made->member_count; i-- > 0; combination /= specs[i].candidates) {
        recipe steps;
        FSP_TRY(spec_recipe(p->run, &specs[i], combination % specs[i].candidates, &steps));
        for (size_t position = 0; position < steps.length; position++)
            made->tries_members |= steps.steps[position]->tries_members;
        made->takes_missing &= steps.steps[0]->takes_missing;
        FSP_TRY(recipe_text(p->run, p->owner, steps, false, &full[i]));
        FSP_TRY(recipe_text(p->run, &p->run->scratch, steps, true, &brief[i]));
    }
    for (size_t i = 0; i < made->member_count; i++) {
        FSP_TRY(text_append(p->run, all, "%s[%s]", all->length ? ", " : "", full[i]));
        FSP_TRY(text_append(p->run, given, "%s[%s]", given->length ? ", " : "", brief[i]));
    }
    made->members = full;
    return FSP_OK;
}

static fsp_status make_step(parser *p, const stage_call *call, const char *const *texts,
                            size_t combination, step *made)
{
    const fsp_stage *stage = call->stage;
    void *values;
    TRY_POINTER(values, arena_zeros(p->run, p->owner, 1, params_size(stage)));
    FSP_TRY(params_read(p->run, stage->params, texts, values));
    *made = (step){.stage = stage,
                   .params = values,
                   .tries_members = stage->tries_member,
                   .takes_missing = stage->fills_missing};

    arena mark = p->run->scratch;
    text_builder all = text_in(&p->run->scratch), given = all;
    FSP_TRY(params_write(p->run, stage->params, values, &all));
    for (size_t key = 0; key < MOST_PARAMS; key++)
        if (texts[key])
            FSP_TRY(text_append(p->run, &given, "%s%s=%s", given.length ? ", " : "",
                                stage->params->entries[key].name, texts[key]));
    if (stage->takes_members)
        FSP_TRY(write_members(p, call, combination, made, &all, &given));
    FSP_TRY(name_step(p, stage, all, &made->text));
    FSP_TRY(name_step(p, stage, given, &made->brief));
    if (p->owner != &p->run->scratch)
        arena_rewind(&p->run->scratch, mark);
    return FSP_OK;
}

static fsp_status expand_members(parser *p, const stage_call *call, const char *const *texts,
                                 list *steps)
{
    size_t combinations = 1;
    for (size_t i = 0; i < call->members.count; i++) {
        combinations *= ((const fsp_spec *)call->members.items)[i].candidates;
        if (combinations > LIMIT_CANDIDATES)
            return too_many_candidates(p->run);
    }
    for (size_t combination = 0; combination < combinations; combination++) {
        step made;
        FSP_TRY(make_step(p, call, texts, combination, &made));
        FSP_TRY(list_add(p, steps, &made, sizeof made));
    }
    return FSP_OK;
}

/* Adds a step for every combination of the values of the parameters from `key` on. */
static fsp_status expand(parser *p, const stage_call *call, size_t key, const char **texts,
                         list *steps)
{
    if (key == params_count(call->stage->params))
        return expand_members(p, call, texts, steps);
    const list *values = &call->values[key];
    for (size_t i = 0; i < max_size(values->count, 1); i++) {
        texts[key] = values->count ? ((const char **)values->items)[i] : NULL;
        FSP_TRY(expand(p, call, key + 1, texts, steps));
    }
    return FSP_OK;
}

static fsp_status unknown_stage(parser *p, const char *name)
{
    text_builder names = text_in(&p->run->scratch);
    for (const fsp_stage *const *stage = stage_registry; *stage; stage++)
        FSP_TRY(text_append(p->run, &names, "%s%s", names.length ? ", " : "", (*stage)->name));
    return run_fail(p->run, FSP_ERROR_USAGE, "there is no stage '%.60s'; the stages are %s", name,
                    names.characters);
}

static fsp_status parse_stage(parser *p, list *steps)
{
    const char *name;
    FSP_TRY(scan_word(&p->in, "a stage", &name));
    const char *start = p->in.place;
    stage_call call = {.stage = stage_named(name)};
    if (!call.stage)
        return unknown_stage(p, name);
    if (steps->count && (call.stage->role == STAGE_CLASSIFY) !=
                            (((step *)steps->items)->stage->role == STAGE_CLASSIFY))
        return run_fail(p->run, FSP_ERROR_USAGE,
                        "candidates must be all classifiers, or none of them");
    TRY_POINTER(call.trial_values,
                arena_zeros(p->run, &p->run->scratch, 1, params_size(call.stage)));
    FSP_TRY(parse_arguments(p, &call));
    p->in.place = start;
    if (call.stage->takes_members && call.members.count == 0)
        return run_fail(p->run, FSP_ERROR_USAGE, "%s needs pipelines in brackets: %s(%s)",
                        call.stage->name, call.stage->name,
                        call.stage->tries_member ? "[...]" : "[...], [...]");
    const char *texts[MOST_PARAMS] = {0};
    return expand(p, &call, 0, texts, steps);
}

static fsp_status parse_slot(parser *p, spec_slot *slot)
{
    list steps = {0};
    bool braced = scan_symbol(&p->in, "{");
    do
        FSP_TRY(parse_stage(p, &steps));
    while (braced && scan_symbol(&p->in, ","));
    *slot = (spec_slot){steps.items, steps.count};
    return braced ? scan_expect(&p->in, "}", "',' or '}'") : FSP_OK;
}

static fsp_status parse_pipeline(parser *p, fsp_spec *spec)
{
    list slots = {0};
    *spec = (fsp_spec){.candidates = 1};
    do {
        if (spec->length && spec_classifies(spec))
            return run_fail(p->run, FSP_ERROR_USAGE, "nothing can follow a classifier");
        if (spec->length == LIMIT_STAGES)
            return run_fail(p->run, FSP_ERROR_USAGE, "a pipeline may have at most %u stages",
                            LIMIT_STAGES);
        spec_slot slot;
        FSP_TRY(parse_slot(p, &slot));
        FSP_TRY(list_add(p, &slots, &slot, sizeof slot));
        spec->slots = slots.items;
        spec->length = slots.count;
        spec->candidates *= slot.count;
        if (spec->candidates > LIMIT_CANDIDATES)
            return too_many_candidates(p->run);
    } while (scan_symbol(&p->in, "|"));
    return FSP_OK;
}

fsp_status spec_parse(fsp_run *run, arena *owner, const char *text, fsp_spec *spec)
{
    parser p = {{run, text, text, text}, run, owner, 0};
    fsp_status status = parse_pipeline(&p, spec);
    if (status == FSP_OK && !scan_end(&p.in))
        status = run_fail(run, FSP_ERROR_USAGE, "expected '|' or the end of the pipeline");
    if (status == FSP_ERROR_USAGE)
        scan_point(&p.in);
    FSP_TRY(status);
    TRY_POINTER(spec->text, text_format(run, owner, "%s", text));
    return FSP_OK;
}
