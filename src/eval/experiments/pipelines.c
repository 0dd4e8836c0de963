/* From an experiment's text to specs, in scratch. */
#include "base/text.h"
#include "eval/experiments/experiment.h"
#include "registry/registry.h"

#include <string.h>

const char *experiment_split(const json_t *file, const json_t *part)
{
    const char *own = experiment_text(part, "split");
    return own ? own : experiment_text(file, "split");
}

fsp_status experiment_spec(fsp_run *run, const char *pipeline, const json_t *settings,
                           const fsp_spec **spec)
{
    text_builder text = text_in(&run->scratch);
    for (const char *mark; (mark = strchr(pipeline, '$'));) {
        size_t length = strcspn(mark + 1, " ,|(){}[]");
        const char *value = json_string_value(json_object_getn(settings, mark + 1, length));
        if (!value)
            return run_fail(run, FSP_ERROR_USAGE, "no earlier search has the parameter '%.*s'",
                            (int)length, mark + 1);
        FSP_TRY(text_append(run, &text, "%.*s%s", (int)(mark - pipeline), pipeline, value));
        pipeline = mark + 1 + length;
    }
    FSP_TRY(text_append(run, &text, "%s", pipeline));

    fsp_spec *parsed;
    TRY_SCRATCH_ZEROS(run, parsed, 1);
    FSP_TRY(spec_parse(run, stage_registry, &run->scratch, text.characters, parsed));
    *spec = parsed;
    return FSP_OK;
}

static bool only_some_columns_have_pipelines(const json_t *file)
{
    const json_t *columns = json_object_get(file, "columns");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(columns); i++)
        count += experiment_text(json_array_get(columns, i), "pipeline") != NULL;
    return count > 0 && count < json_array_size(columns);
}

fsp_status experiment_cell(fsp_run *run, const json_t *file, size_t row, size_t column,
                           const json_t *settings, const fsp_spec **spec)
{
    const json_t *own = json_object_get(item_at(file, "rows", row), "pipeline");
    const char *text = json_string_value(json_is_array(own) ? json_array_get(own, column) : own);
    const char *ending = experiment_text(item_at(file, "columns", column), "pipeline");
    *spec = NULL;
    if (!text)
        return FSP_OK;
    if (only_some_columns_have_pipelines(file)) {
        const fsp_spec *alone;
        FSP_TRY(experiment_spec(run, text, settings, &alone));
        if (spec_classifies(alone) == (ending != NULL))
            return FSP_OK;
    }
    if (ending)
        TRY_TEXT(run, text, "%s | %s", text, ending);
    return experiment_spec(run, text, settings, spec);
}

static real_text value_text(const json_t *search, size_t value)
{
    return real_format(json_number_value(item_at(search, "values", value)));
}

fsp_status experiment_settle(fsp_run *run, const json_t *search, size_t value, json_t *settings)
{
    real_text text = value_text(search, value);
    return document_set(run, settings, experiment_text(search, "parameter"),
                        json_string(text.characters));
}

fsp_status experiment_curves(fsp_run *run, const json_t *search, json_t *settings,
                             const fsp_spec ***specs)
{
    const char *parameter = experiment_text(search, "parameter");
    size_t values = length_at(search, "values");
    text_builder list = text_in(&run->scratch);
    for (size_t i = 0; i < values; i++) {
        real_text text = value_text(search, i);
        FSP_TRY(text_append(run, &list, "%s%s", i ? "," : "", text.characters));
    }
    FSP_TRY(document_set(run, settings, parameter, json_sprintf("{%s}", list.characters)));

    const json_t *curves = json_object_get(search, "curves");
    TRY_SCRATCH(run, *specs, json_array_size(curves));
    for (size_t i = 0; i < json_array_size(curves); i++) {
        const char *pipeline = experiment_text(json_array_get(curves, i), "pipeline");
        FSP_TRY(experiment_spec(run, pipeline, settings, &(*specs)[i]));
        if (values < 2 || (*specs)[i]->candidates != values)
            return run_fail(run, FSP_ERROR_USAGE,
                            "a search needs two or more values, and each pipeline must use $%s "
                            "once and list no other candidates",
                            parameter);
    }
    return FSP_OK;
}
