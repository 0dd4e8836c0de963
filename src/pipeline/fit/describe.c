/* A model as JSON. */
#include "base/document.h"
#include "data/description.h"
#include "pipeline/fit/importance.h"
#include "pipeline/interface/selection.h"
#include "pipeline/parse/stage_call.h"

enum { MOST_IMPORTANT = 10 };

static fsp_status describe_array(fsp_run *run, const state_array *array, json_t *stage)
{
    if (array->dimensions == 0 && array->type == ARRAY_REALS)
        return document_set(run, stage, array->name, document_number(*(double *)array->values));
    json_int_t rows = (json_int_t)array->rows, columns = (json_int_t)array->columns;
    json_t *shape =
        array->dimensions == 2 ? json_pack("[II]", rows, columns) : json_pack("[I]", rows);
    return document_append(run, json_object_get(stage, "arrays"),
                           json_pack("{ss ss so}", "name", array->name, "type",
                                     array_type_name(array->type), "shape", shape));
}

/* Appends "key=value, key=value" for the parameters that differ from their defaults. */
static fsp_status write_changed_params(fsp_run *run, const step *which, text_builder *text)
{
    const param_table *table = which->stage->params;
    const char *none_given[MOST_PARAMS] = {0};
    param changed[MOST_PARAMS + 1] = {0}, *next = changed;
    void *defaults;
    TRY_POINTER(defaults, arena_zeros(run, &run->scratch, 1, stage_params_size(which->stage)));
    FSP_TRY(params_read(run, table, none_given, defaults));
    for (size_t i = 0; i < params_count(table); i++) {
        const param *entry = &table->entries[i];
        if (param_number(entry, which->params) != param_number(entry, defaults))
            *next++ = *entry;
    }
    return params_write(run, &(param_table){.entries = changed}, which->params, text);
}

/* Appends the pipeline as a user would type it, without the parameters that have their defaults. */
static fsp_status write_short_pipeline(fsp_run *run, const chain *links, text_builder *text)
{
    for (size_t i = 0; i < links->length; i++) {
        const step *which = links->links[i].step;
        text_builder arguments = text_in(&run->scratch);
        FSP_TRY(write_changed_params(run, which, &arguments));
        for (size_t k = 0; k < which->member_count; k++) {
            chain member;
            FSP_TRY(chain_create(run, which->registry, &run->scratch, which->members[k], &member));
            FSP_TRY(text_append(run, &arguments, "%s[", arguments.length ? ", " : ""));
            FSP_TRY(write_short_pipeline(run, &member, &arguments));
            FSP_TRY(text_append(run, &arguments, "]"));
        }
        FSP_TRY(text_append(run, text, "%s%s", i ? " | " : "", which->stage->name));
        if (arguments.length)
            FSP_TRY(text_append(run, text, "(%s)", arguments.characters));
    }
    return FSP_OK;
}

static fsp_status describe_chain(fsp_run *run, const chain *links, json_t *holder);

/* Sets a member's entry in one of its stage's arrays, if there is such an array. */
static fsp_status describe_entry(fsp_run *run, const fsp_state *state, const char *array, size_t i,
                                 const char *key, json_t *member)
{
    const state_array *found = state_find(state, array);
    if (!found || found->type != ARRAY_REALS || found->rows != state->members.count ||
        found->columns != 1)
        return FSP_OK;
    return document_set(run, member, key, document_number(((const double *)found->values)[i]));
}

static fsp_status describe_members(fsp_run *run, const fsp_state *state, json_t *stage)
{
    const stage_members *members = &state->members;
    json_t *list;
    FSP_TRY(document_add_list(run, stage, "members", &list));
    for (size_t i = 0; i < members->count; i++) {
        json_t *member = json_pack("{ss}", "pipeline", members->chains[i].text);
        FSP_TRY(document_append(run, list, member));
        FSP_TRY(describe_entry(run, state, "weights", i, "weight", member));
        FSP_TRY(describe_entry(run, state, "log_losses", i, "log_loss", member));
        FSP_TRY(describe_chain(run, &members->chains[i], member));
    }
    return FSP_OK;
}

static fsp_status describe_link(fsp_run *run, const chain_link *link, json_t *stages)
{
    const fsp_state *state = &link->state;
    json_t *stage =
        json_pack("{ss ss sI sI ss? s[]}", "name", link->step->stage->name, "text",
                  link->step->text, "inputs", (json_int_t)state->input.features, "outputs",
                  (json_int_t)state->output.features, "note", state->note, "arrays");
    FSP_TRY(document_append(run, stages, stage));
    for (size_t i = 0; i < state->array_count; i++)
        FSP_TRY(describe_array(run, &state->arrays[i], stage));
    return state->members.count ? describe_members(run, state, stage) : FSP_OK;
}

static fsp_status describe_chain(fsp_run *run, const chain *links, json_t *holder)
{
    text_builder text = text_in(&run->scratch);
    FSP_TRY(write_short_pipeline(run, links, &text));
    FSP_TRY(document_set(run, holder, "short_pipeline", json_string(text.characters)));
    json_t *stages;
    FSP_TRY(document_add_list(run, holder, "stages", &stages));
    for (size_t i = 0; !links->left_out && i < links->length; i++)
        FSP_TRY(describe_link(run, &links->links[i], stages));
    return FSP_OK;
}

fsp_status model_list_search(fsp_run *run, const fsp_model *model, json_t *document)
{
    json_t *list;
    FSP_TRY(document_add_list(run, document, "search", &list));
    for (size_t i = 0; i < model->searched; i++) {
        searched_candidate one = model->search[i];
        FSP_TRY(document_append(run, list,
                                json_pack("{ss sf sf sf sf sf sb}", "pipeline", one.pipeline,
                                          "score", one.score, "score_ci95", one.score_ci95,
                                          "accuracy", one.accuracy, "ci95", one.ci95, "dimension",
                                          one.dimension, "chosen", i == model->chosen)));
    }
    return document_set(run, document, "metric", json_string(metrics[model->metric].key));
}

fsp_status model_list_categories(fsp_run *run, const fsp_model *model, json_t *document)
{
    return describe_categories(run, model->input, model->feature_names, document);
}

fsp_status model_list_framing(fsp_run *run, const fsp_model *model, json_t *document)
{
    face_framing framing = model->framing;
    if (!model->input.width)
        return document_set(run, document, "framing", json_null());
    return document_set(run, document, "framing",
                        json_pack("{sb ss s[ffff] s[ff]}", "detected", framing.detected, "detector",
                                  framing.detector == DETECTOR_YUNET ? "yunet" : "cascade", "face",
                                  framing.x, framing.y, framing.width, framing.height, "photo",
                                  framing.photo_width, framing.photo_height));
}

static fsp_status describe_gallery(fsp_run *run, const fsp_model *model, json_t *document)
{
    if (!model->recipe)
        return document_set(run, document, "gallery", json_null());
    json_t *gallery = json_pack("{ss ss ss? s[]}", "name", "gallery", "recipe", model->recipe,
                                "note", model->gallery.note, "arrays");
    FSP_TRY(document_set(run, document, "gallery", gallery));
    for (size_t i = 0; i < model->gallery.array_count; i++)
        FSP_TRY(describe_array(run, &model->gallery.arrays[i], gallery));
    return FSP_OK;
}

static fsp_status list_features(fsp_run *run, const fsp_model *model, feature_list found,
                                json_t *list)
{
    for (const traced_feature *one = found.features; one < found.features + found.count; one++) {
        const char *name;
        TRY_POINTER(name, origin_name(run, &run->scratch, model, one->origin));
        FSP_TRY(document_append(run, list,
                                json_pack("{sI ss sf}", "index",
                                          (json_int_t)origin_index(model, one->origin), "name",
                                          name, "score", one->score)));
    }
    return FSP_OK;
}

/* Adds to the last stage the features that it finds most important, if it measures that. */
static fsp_status list_important(fsp_run *run, const fsp_model *model, json_t *stages)
{
    size_t link = model->fitted.length - 1;
    feature_list important;
    json_t *list;
    FSP_TRY(important_features(run, model, &important));
    if (!important.count)
        return FSP_OK;
    important.count = min_size(important.count, MOST_IMPORTANT);
    FSP_TRY(document_add_list(run, json_array_get(stages, link), "important", &list));
    return list_features(run, model, important, list);
}

fsp_status model_describe(fsp_run *run, const fsp_model *model, json_t **result)
{
    data_form input = model->input;
    json_t *image = input.width ? json_pack("{sI sI}", "width", (json_int_t)input.width, "height",
                                            (json_int_t)input.height)
                                : json_null();
    /* The names may be many, so they are left to the callers that need them. */
    json_t *document =
        json_pack("{ss sI sI sI sn so}", "pipeline", model->fitted.text, "samples",
                  (json_int_t)model->samples, "features", (json_int_t)input.features, "classes",
                  (json_int_t)model->classes, "class_names", "image", image);
    FSP_TRY(document_own(run, document));
    FSP_TRY(describe_chain(run, &model->fitted, document));
    FSP_TRY(
        document_set(run, document, "classifies", json_boolean(chain_classifies(&model->fitted))));
    FSP_TRY(list_important(run, model, json_object_get(document, "stages")));
    FSP_TRY(model_list_categories(run, model, document));
    FSP_TRY(model_list_framing(run, model, document));
    FSP_TRY(document_set(run, document, "network", json_pack("s?", model->network)));
    FSP_TRY(describe_gallery(run, model, document));
    *result = document;
    FSP_TRY(model_list_search(run, model, document));
    return model->searched ? FSP_OK : document_set(run, document, "search", json_null());
}

/* Not a state_note, since the count varies by fold and an evaluation would warn of each. */
static fsp_status note_ties(fsp_run *run, const chain_link *link, json_t *notes)
{
    const state_array *tied = state_find(&link->state, "tied");
    if (!tied || tied->dimensions != 0 || tied->type != ARRAY_REALS)
        return FSP_OK;
    return document_append(
        run, notes,
        json_sprintf("%s: %.0f features tie for places among those kept; ties go to the one that "
                     "separates the class means more",
                     link->step->stage->name, *(const double *)tied->values));
}

fsp_status model_describe_selection(fsp_run *run, const fsp_model *model, char **json)
{
    size_t link;
    FSP_TRY(find_ranking_link(run, &model->fitted, &link));
    json_t *document = json_object(), *features, *notes;
    FSP_TRY(document_own(run, document));
    FSP_TRY(document_add_list(run, document, "features", &features));
    feature_list selected;
    FSP_TRY(ranked_features(run, model, link, &selected));
    FSP_TRY(list_features(run, model, selected, features));
    FSP_TRY(document_add_list(run, document, "notes", &notes));
    for (const chain_link *one = model->fitted.links; one <= model->fitted.links + link; one++) {
        if (one->state.note)
            FSP_TRY(document_append(
                run, notes, json_sprintf("%s: %s", one->step->stage->name, one->state.note)));
        FSP_TRY(note_ties(run, one, notes));
    }
    return document_text(run, document, json);
}
