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
#include "pipeline/parse/scanner.h"
#include "pipeline/parse/stage_call.h"

#include <string.h>
#include <strings.h>

typedef struct parser {
    scanner in;
    fsp_run *run;
    stage_list registry;
    arena *owner;
    size_t depth; /* of brackets */
} parser;

static fsp_status add_value(parser *p, stage_call *call, size_t key, const char *text)
{
    FSP_TRY(param_read(p->run, &call->stage->params->entries[key], text, call->trial_values));
    return spec_list_add(p->run, p->owner, &call->values[key], &text, sizeof text);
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
    if (call->stage->one_member && call->members.count)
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
    return spec_list_add(p->run, p->owner, &call->members, &member, sizeof member);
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

static fsp_status find_stage(parser *p, const char *name, const fsp_stage **found)
{
    for (stage_list stage = p->registry; *stage; stage++) {
        *found = *stage;
        if (strcasecmp((*stage)->name, name) == 0)
            return FSP_OK;
    }
    text_builder names = text_in(&p->run->scratch);
    for (stage_list stage = p->registry; *stage; stage++)
        FSP_TRY(text_append(p->run, &names, "%s%s", names.length ? ", " : "", (*stage)->name));
    return run_fail(p->run, FSP_ERROR_USAGE, "there is no stage '%.60s'; the stages are %s", name,
                    names.characters);
}

static fsp_status parse_stage(parser *p, spec_list *steps)
{
    const char *name;
    FSP_TRY(scan_word(&p->in, "a stage", &name));
    const char *start = p->in.place;
    stage_call call = {.registry = p->registry};
    FSP_TRY(find_stage(p, name, &call.stage));
    if (steps->count && (call.stage->role == STAGE_CLASSIFY) !=
                            (((step *)steps->items)->stage->role == STAGE_CLASSIFY))
        return run_fail(p->run, FSP_ERROR_USAGE,
                        "candidates must be all classifiers, or none of them");
    TRY_POINTER(call.trial_values,
                arena_zeros(p->run, &p->run->scratch, 1, stage_params_size(call.stage)));
    FSP_TRY(parse_arguments(p, &call));
    p->in.place = start;
    if (call.stage->takes_members && call.members.count == 0)
        return run_fail(p->run, FSP_ERROR_USAGE, "%s needs pipelines in brackets: %s(%s)",
                        call.stage->name, call.stage->name,
                        call.stage->one_member ? "[...]" : "[...], [...]");
    return stage_call_expand(p->run, p->owner, &call, steps);
}

static fsp_status parse_slot(parser *p, spec_slot *slot)
{
    spec_list steps = {0};
    bool braced = scan_symbol(&p->in, "{");
    do
        FSP_TRY(parse_stage(p, &steps));
    while (braced && scan_symbol(&p->in, ","));
    *slot = (spec_slot){steps.items, steps.count};
    return braced ? scan_expect(&p->in, "}", "',' or '}'") : FSP_OK;
}

static fsp_status parse_pipeline(parser *p, fsp_spec *spec)
{
    spec_list slots = {0};
    *spec = (fsp_spec){.registry = p->registry, .candidates = 1};
    do {
        if (spec->length && spec_classifies(spec))
            return run_fail(p->run, FSP_ERROR_USAGE, "nothing can follow a classifier");
        if (spec->length == LIMIT_STAGES)
            return run_fail(p->run, FSP_ERROR_USAGE, "a pipeline may have at most %u stages",
                            LIMIT_STAGES);
        spec_slot slot;
        FSP_TRY(parse_slot(p, &slot));
        FSP_TRY(spec_list_add(p->run, p->owner, &slots, &slot, sizeof slot));
        spec->slots = slots.items;
        spec->length = slots.count;
        spec->candidates *= slot.count;
        if (spec->candidates > LIMIT_CANDIDATES)
            return too_many_candidates(p->run);
    } while (scan_symbol(&p->in, "|"));
    return FSP_OK;
}

/* Results show a pipeline's text in a table, so a line break and its indent become one space. */
static const char *on_one_line(fsp_run *run, arena *owner, const char *text)
{
    char *line = text_format(run, owner, "%s", text), *end = line;
    if (!line)
        return NULL;
    while (*text)
        if (strchr("\t\r\n", *text)) {
            text += strspn(text, " \t\r\n");
            *end++ = ' ';
        } else {
            *end++ = *text++;
        }
    *end = '\0';
    return line;
}

fsp_status spec_parse(fsp_run *run, stage_list registry, arena *owner, const char *text,
                      fsp_spec *spec)
{
    parser p = {{run, text, text, text}, run, registry, owner, 0};
    fsp_status status = parse_pipeline(&p, spec);
    if (status == FSP_OK && !scan_end(&p.in))
        status = run_fail(run, FSP_ERROR_USAGE, "expected '|' or the end of the pipeline");
    if (status == FSP_ERROR_USAGE)
        scan_point(&p.in);
    FSP_TRY(status);
    TRY_POINTER(spec->text, on_one_line(run, owner, text));
    return FSP_OK;
}
