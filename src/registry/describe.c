/* The registry as JSON, for help, the reference page and bindings. */
#include "base/document.h"
#include "registry/registry.h"

static const char *const role_names[] = {"prepare", "project", "select", "classify"};
static const char *const type_names[] = {"count", "real", "flag", "choice"};

static fsp_status describe_param(fsp_run *run, const param_table *table, const param *entry,
                                 json_t *list)
{
    size_t choices = 0;
    while (entry->choices && entry->choices[choices])
        choices++;
    bool numeric = entry->type == PARAM_COUNT || entry->type == PARAM_REAL;
    json_t *described = json_pack(
        "{ss ss ss? so so sb so ss}", "name", entry->name, "type", type_names[entry->type],
        "default", entry->default_text, "min", document_number(numeric ? entry->min : NAN), "max",
        document_number(entry->max ? entry->max : NAN), "above_min", entry->above_min, "choices",
        document_names(entry->choices, choices), "help", entry->help);
    FSP_TRY(document_append(run, list, described));

    json_t *excludes;
    FSP_TRY(document_add_list(run, described, "excludes", &excludes));
    for (const param *other = table->entries; entry->exclusive && other->name; other++)
        if (other != entry && other->exclusive)
            FSP_TRY(document_append(run, excludes, json_string(other->name)));
    return FSP_OK;
}

static json_t *capabilities(const fsp_stage *stage)
{
    const char *members = stage->one_member ? "one" : stage->takes_members ? "many" : "none";
    return json_pack("{sb sb sb sb sb sb sb ss}", "needs_labels", stage->needs & FSP_NEEDS_LABELS,
                     "needs_images", stage->needs & FSP_NEEDS_IMAGES, "needs_nonnegative",
                     stage->needs & FSP_NEEDS_NONNEGATIVE, "fills_missing", stage->fills_missing,
                     "takes_weights", stage->takes_weights, "keeps_columns", stage->keeps_columns,
                     "adds_rows", stage->add_rows != NULL, "members", members);
}

static fsp_status describe_stage(fsp_run *run, const fsp_stage *stage, json_t *list)
{
    json_t *described =
        json_pack("{ss ss ss so}", "name", stage->name, "role", role_names[stage->role], "summary",
                  stage->summary, "capabilities", capabilities(stage));
    json_t *parameters;
    FSP_TRY(document_append(run, list, described));
    FSP_TRY(document_add_list(run, described, "parameters", &parameters));
    for (size_t i = 0; i < params_count(stage->params); i++)
        FSP_TRY(describe_param(run, stage->params, &stage->params->entries[i], parameters));
    return FSP_OK;
}

fsp_status registry_describe(fsp_run *run, char **json)
{
    json_t *document = json_object(), *list;
    FSP_TRY(document_own(run, document));
    FSP_TRY(document_add_list(run, document, "stages", &list));
    for (const fsp_stage *const *stage = stage_registry; *stage; stage++)
        FSP_TRY(describe_stage(run, *stage, list));
    return document_text(run, document, json);
}
