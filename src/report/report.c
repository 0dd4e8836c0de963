/* The two reports, section by section. */
#include "report/report.h"

#include "base/document.h"
#include "data/duplicates.h"
#include "data/split.h"
#include "face/gallery/gallery.h"
#include "face/loading/embeddings.h"
#include "pipeline/fit/model.h"
#include "registry/registry.h"
#include "report/gallery_section.h"
#include "report/methods.h"
#include "report/model_figures.h"
#include "report/results.h"
#include "report/search.h"
#include "report/stability_section.h"

#include <string.h>

enum { MODELS_DRAWN = 3 };

/* Pictures of faces are biometric data. */
static output_access readers_of(data_form form)
{
    return form.width ? OUTPUT_OWNER_ONLY : OUTPUT_SHARED;
}

static bool is_test_set(const char *split)
{
    return strcmp(split, "test set") == 0;
}

/* What the first trial trained on, in scratch. */
static fsp_status first_training_side(fsp_run *run, const fsp_data *data, const char *split,
                                      fsp_data *train)
{
    *train = data_slice(data, 0, data->rows);
    if (is_test_set(split))
        return FSP_OK;
    size_t copies;
    split_rule rule;
    split_plan plan;
    split_data parts;
    FSP_TRY(group_duplicates(run, data, train, &copies));
    FSP_TRY(split_rule_parse(run, split, &rule));
    FSP_TRY(split_plan_make(run, train, rule, 1, &plan));
    FSP_TRY(split_apply(run, &plan, 0, train, &parts));
    *train = parts.train;
    return FSP_OK;
}

/* Fits a pipeline to the first trial's training rows, with the metric and class weights of the
 * results in `document`, and draws the model. */
static fsp_status illustrate(fsp_run *run, page *out, const json_t *document, const fsp_data *data,
                             const char *name, const char *pipeline, const char *split)
{
    fsp_search_options search = {.metric = json_string_value(json_object_get(document, "metric"))};
    arena mark = run->scratch;
    fsp_data train;
    fsp_spec spec;
    fsp_model *model;
    FSP_TRY(spec_parse(run, stage_registry, &run->scratch, pipeline, &spec));
    FSP_TRY(first_training_side(run, data, split, &train));
    train.balances_classes = strcmp(text_at(document, "class_weight"), "balanced") == 0;
    const fsp_data *embedded = &train;
    FSP_TRY(embeddings_for_training(run, spec_embedding_use(&spec), &embedded));
    FSP_TRY(model_in_scratch(run, &model));
    FSP_TRY(run_locate(run, model_fit(run, &spec, embedded, &search, model), pipeline));
    FSP_TRY(model_figures(run, out, model, embedded, name));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* Pipelines that differ only in their classifier would be drawn alike. */
static bool same_transforms(const char *one, const char *other)
{
    const char *end = strrchr(one, '|'), *other_end = strrchr(other, '|');
    if (!end || !other_end)
        return end == other_end;
    return end - one == other_end - other && strncmp(one, other, (size_t)(end - one)) == 0;
}

static fsp_status illustrate_best(fsp_run *run, page *out, const standings *field,
                                  const fsp_data *data)
{
    const char *drawn[MODELS_DRAWN];
    for (size_t i = 0, count = 0; i < field->count && count < MODELS_DRAWN; i++) {
        const char *pipeline = text_at(usual_candidate(result_in(field, i)), "pipeline");
        bool seen = false;
        for (size_t j = 0; j < count; j++)
            seen |= same_transforms(pipeline, drawn[j]);
        /* A gallery alone has no stage to draw. */
        if (seen || strcmp(pipeline, GALLERY_PIPELINE) == 0)
            continue;
        drawn[count++] = pipeline;
        FSP_TRY(illustrate(run, out, field->document, data, field->names[i], pipeline,
                           text_at(field->document, "split")));
    }
    return FSP_OK;
}

/* The sections that both kinds of results have, about the best of them. */
static fsp_status write_details(fsp_run *run, page *out, const json_t *result, const char *name,
                                const char *split, const fsp_data *data)
{
    FSP_TRY(class_sections(run, out, result, name));
    out->section = "The worst mistakes";
    FSP_TRY(mistake_figures(run, out, result, name, is_test_set(split) ? NULL : data));
    out->section = "The training data";
    arena mark = run->scratch;
    fsp_data train;
    FSP_TRY(first_training_side(run, data, split, &train));
    FSP_TRY(data_figures(run, out, &train));
    out->section = "Models fitted in the first trial";
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status write_evaluation(fsp_run *run, page *out, const standings *field,
                                   const fsp_data *data)
{
    FSP_TRY(evaluation_sections(run, out, field));
    FSP_TRY(write_details(run, out, result_in(field, 0), field->names[0],
                          text_at(field->document, "split"), data));
    return illustrate_best(run, out, field, data);
}

static fsp_status write_reproduction(fsp_run *run, page *out, const standings *field,
                                     const fsp_data *data)
{
    const json_t *document = field->document;
    const json_t *best = item_at(document, "cells", field->order->index), *one;
    const json_t *result = json_object_get(best, "result");
    FSP_TRY(reproduction_sections(run, out, document, best));
    FSP_TRY(
        write_details(run, out, result, text_at(result, "pipeline"), text_at(best, "split"), data));
    FOR_EACH_AT(one, document, "illustrations")
    FSP_TRY(illustrate(run, out, document, data, text_at(one, "name"), text_at(one, "pipeline"),
                       text_at(one, "split")));
    return FSP_OK;
}

static fsp_status read_document(fsp_run *run, const char *json, json_t **document)
{
    json_error_t error;
    *document = json_loads(json, 0, &error);
    if (!*document)
        return run_fail(run, FSP_ERROR_DATA, "cannot read the results: %s", error.text);
    return document_own(run, *document);
}

fsp_status report_results(fsp_run *run, const char *json, const fsp_data *data, const char *title,
                          const char *path)
{
    json_t *document;
    FSP_TRY(read_document(run, json, &document));
    if (!length_at(document, "results") || !data || !data->labels)
        return run_fail(run, FSP_ERROR_USAGE,
                        "a report needs the result of an evaluation or a reproduction, and the "
                        "labelled data that it ran on");
    standings field;
    page *out;
    FSP_TRY(rank_results(run, document, &field));
    FSP_TRY(page_open(run, path, readers_of(data_form_of(data)), title ? title : "Results", &out));
    FSP_TRY(length_at(document, "cells") ? write_reproduction(run, out, &field, data)
                                         : write_evaluation(run, out, &field, data));
    methods_section(out, document);
    return page_close(run, out);
}

static void write_stages(page *out, const json_t *description)
{
    page_markup(out, "<p class='lead'>");
    page_text(out, "This model was fitted on %zu samples of %zu features, in %zu classes.",
              count_at(description, "samples"), count_at(description, "features"),
              count_at(description, "classes"));
    page_markup(out, "</p>\n");
    page_table(out, "crrl", "Stage|Inputs|Outputs|Note");
    const json_t *stage;
    FOR_EACH_AT(stage, description, "stages")
    {
        page_cell(out, "%s", text_at(stage, "text"));
        page_cell(out, "%zu", count_at(stage, "inputs"));
        page_cell(out, "%zu", count_at(stage, "outputs"));
        page_cell(out, "%s", text_at(stage, "note"));
    }
    page_table_end(out);
}

fsp_status report_model(fsp_run *run, const fsp_model *model, const char *stability_json,
                        const fsp_data *data, const char *title, const char *path)
{
    json_t *description, *stability = NULL;
    page *out;
    if (stability_json)
        FSP_TRY(read_document(run, stability_json, &stability));
    if (stability && !length_at(stability, "frequencies"))
        return run_fail(run, FSP_ERROR_USAGE, "this is not the result of fsp_selection_stability");
    FSP_TRY(model_describe(run, model, &description));
    if (data && model->record.pipeline)
        FSP_TRY(add_model_methods(run, model, data, stability, description));
    FSP_TRY(page_open(run, path, readers_of(model->input), title ? title : "Model", &out));
    write_stages(out, description);
    write_warnings(out, description);
    if (stability)
        FSP_TRY(stability_section(run, out, model, stability));
    if (json_is_object(json_object_get(description, "gallery")))
        FSP_TRY(gallery_section(run, out, model));
    if (length_at(description, "search")) {
        page_heading(out, "Searched settings");
        FSP_TRY(search_figures(run, out, shown_metric_of(description),
                               json_object_get(description, "search")));
    }
    out->section = "What the model learned";
    FSP_TRY(model_figures(run, out, model, data, "This model"));
    out->section = "The training data";
    if (data)
        FSP_TRY(data_figures(run, out, data));
    methods_section(out, description);
    return page_close(run, out);
}
