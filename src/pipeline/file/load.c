/* Reads a model file, trusting nothing in it. */
#include "base/limits.h"
#include "pipeline/file/archive.h"
#include "pipeline/fit/model.h"
#include "pipeline/fit/step.h"

#include <string.h>

static fsp_status wrong_member(fsp_run *run, const char *key)
{
    return run_fail(run, FSP_ERROR_DATA, "'%s' in the manifest is missing or wrong", key);
}

static fsp_status read_count(fsp_run *run, const json_t *object, const char *key, size_t most,
                             size_t *count)
{
    const json_t *value = json_object_get(object, key);
    *count = (size_t)json_integer_value(value);
    return json_is_integer(value) && *count <= most ? FSP_OK : wrong_member(run, key);
}

static fsp_status keep_text(fsp_run *run, arena *owner, const char *text, const char **copy)
{
    TRY_POINTER(*copy, arena_copy(run, owner, text, strlen(text) + 1, 1));
    return FSP_OK;
}

/* A list of at most `most` texts, or null for none. */
static fsp_status read_names(fsp_run *run, arena *owner, const json_t *object, const char *key,
                             size_t most, const char *const **names, size_t *count)
{
    const json_t *list = json_object_get(object, key);
    *count = json_array_size(list);
    if ((!json_is_array(list) && !json_is_null(list)) || *count > most)
        return wrong_member(run, key);
    const char **texts;
    TRY_SCRATCH(run, texts, *count);
    for (size_t i = 0; i < *count; i++) {
        texts[i] = json_string_value(json_array_get(list, i));
        if (!texts[i])
            return wrong_member(run, key);
    }
    return names_copy(run, owner, *count ? texts : NULL, *count, names);
}

static fsp_status read_input(fsp_run *run, const json_t *manifest, fsp_model *model)
{
    const json_t *input = json_object_get(manifest, "input");
    data_form *form = &model->input;
    FSP_TRY(read_count(run, manifest, "samples", LIMIT_ROWS, &model->samples));
    FSP_TRY(read_count(run, input, "features", LIMIT_FEATURES, &form->features));
    FSP_TRY(read_count(run, input, "width", LIMIT_FEATURES, &form->width));
    FSP_TRY(read_count(run, input, "height", LIMIT_FEATURES, &form->height));
    FSP_TRY(read_count(run, input, "levels", UINT8_MAX + 1, &form->levels));
    const json_t *column_major = json_object_get(input, "column_major");
    if (!form->features || !json_is_boolean(column_major) ||
        ((form->width || form->height) && form->width * form->height != form->features))
        return wrong_member(run, "input");
    model->column_major = json_is_true(column_major);

    size_t named;
    FSP_TRY(read_names(run, &model->memory, manifest, "class_names", LIMIT_CLASSES,
                       &model->class_names, &model->classes));
    FSP_TRY(read_names(run, &model->memory, manifest, "feature_names", form->features,
                       &model->feature_names, &named));
    return named && named != form->features ? wrong_member(run, "feature_names") : FSP_OK;
}

/* Before version 3 there is no such list. */
static fsp_status read_categories(fsp_run *run, const json_t *manifest, fsp_model *model)
{
    const json_t *list = json_object_get(manifest, "categories");
    if (!list || (json_is_array(list) && !json_array_size(list)))
        return FSP_OK;
    if (!json_is_array(list) || model->input.width || model->input.levels ||
        json_object_get(manifest, "gallery"))
        return wrong_member(run, "categories");
    fsp_levels *categories;
    TRY_ZEROS(run, &model->memory, categories, model->input.features);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *one = json_array_get(list, i);
        size_t j;
        FSP_TRY(read_count(run, one, "index", model->input.features - 1, &j));
        FSP_TRY(read_names(run, &model->memory, one, "levels", LIMIT_ROWS, &categories[j].names,
                           &categories[j].count));
        if (!categories[j].count)
            return wrong_member(run, "levels");
    }
    model->input.categories = categories;
    return FSP_OK;
}

/* Files of 0.2.0 and before have no metric: they went by accuracy, and chose the first best. */
static fsp_status read_search(fsp_run *run, const json_t *manifest, fsp_model *model)
{
    const json_t *list = json_object_get(manifest, "search");
    const json_t *metric = json_object_get(manifest, "metric");
    model->searched = json_array_size(list);
    if (!json_is_array(list) || model->searched > LIMIT_CANDIDATES)
        return wrong_member(run, "search");
    if (metric && (!json_is_string(metric) ||
                   metric_choose(run, json_string_value(metric), NULL, &model->metric) != FSP_OK))
        return wrong_member(run, "metric");
    searched_candidate *search;
    TRY_ALLOC(run, &model->memory, search, model->searched);
    for (size_t i = 0; i < model->searched; i++) {
        json_t *entry = json_array_get(list, i);
        searched_candidate *one = &search[i];
        const char *pipeline;
        if (json_unpack(entry, "{ss sF sF sF}", "pipeline", &pipeline, "accuracy", &one->accuracy,
                        "ci95", &one->ci95, "dimension", &one->dimension) != 0)
            return wrong_member(run, "search");
        one->score = one->accuracy;
        one->score_ci95 = one->ci95;
        int chosen = one->accuracy > search[model->chosen].accuracy + 1e-12;
        if (metric && json_unpack(entry, "{sF sF sb}", "score", &one->score, "score_ci95",
                                  &one->score_ci95, "chosen", &chosen) != 0)
            return wrong_member(run, "search");
        if (chosen)
            model->chosen = i;
        FSP_TRY(keep_text(run, &model->memory, pipeline, &one->pipeline));
    }
    model->search = search;
    return FSP_OK;
}

static fsp_status read_diagnostics(fsp_run *run, const json_t *stage, fsp_state *state)
{
    json_t *diagnostics = json_object_get(stage, "diagnostics");
    if (!json_is_object(diagnostics))
        return wrong_member(run, "diagnostics");
    const char *key, *name;
    json_t *value;
    json_object_foreach(diagnostics, key, value)
    {
        if (!json_is_number(value))
            return wrong_member(run, "diagnostics");
        FSP_TRY(keep_text(run, &state->memory, key, &name));
        FSP_TRY(state_add_diagnostic(run, state, name, json_number_value(value)));
    }
    return FSP_OK;
}

static fsp_status read_state(fsp_run *run, archive_reader *reader, const char *folder,
                             const json_t *stage, fsp_state *state)
{
    const char *note = json_string_value(json_object_get(stage, "note"));
    if (note)
        FSP_TRY(keep_text(run, &state->memory, note, &state->note));
    const char *const *names;
    size_t count;
    FSP_TRY(read_names(run, &state->memory, stage, "arrays", MOST_ARRAYS, &names, &count));
    for (size_t i = 0; i < count; i++)
        FSP_TRY(archive_read_array(run, reader, folder, names[i], state));
    return read_diagnostics(run, stage, state);
}

static fsp_status read_links(fsp_run *run, archive_reader *reader, const char *prefix,
                             const json_t *stages, data_form input, size_t classes, chain *links);

static fsp_status read_members(fsp_run *run, archive_reader *reader, const char *folder,
                               const json_t *stage, chain_link *link)
{
    fsp_state *state = &link->state;
    FSP_TRY(chain_add_members(run, link->step, state));
    for (size_t i = 0; i < state->members.count; i++) {
        const json_t *member = item_at(stage, "members", i);
        state->members.chains[i].left_out &= json_is_null(member);
        if (state->members.chains[i].left_out)
            continue;
        const char *prefix;
        TRY_POINTER(prefix, archive_member_prefix(run, folder, i));
        FSP_TRY(read_links(run, reader, prefix, json_object_get(member, "stages"), state->input,
                           state->classes, &state->members.chains[i]));
    }
    return FSP_OK;
}

static fsp_status read_links(fsp_run *run, archive_reader *reader, const char *prefix,
                             const json_t *stages, data_form input, size_t classes, chain *links)
{
    if (json_array_size(stages) != links->length)
        return wrong_member(run, "stages");
    for (size_t i = 0; i < links->length; i++) {
        arena mark = run->scratch;
        chain_link *link = &links->links[i];
        const char *folder;
        TRY_POINTER(folder, archive_folder(run, prefix, i, link->step->stage->name));
        link->state = step_empty_state(link->step, input, classes);
        FSP_TRY(data_check_size(run, 1, link->state.input.features));
        FSP_TRY(read_state(run, reader, folder, json_array_get(stages, i), &link->state));
        FSP_TRY(read_members(run, reader, folder, json_array_get(stages, i), link));
        FSP_TRY(step_validate(run, link->step, &link->state));
        input = link->state.output;
        FSP_TRY(data_check_size(run, 1, input.features));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

/* From "pipeline" and "stages" in `holder`. The stages' folders start with `prefix`. */
static fsp_status read_chain(fsp_run *run, archive_reader *reader, stage_list registry,
                             const char *prefix, const json_t *holder, data_form input,
                             size_t classes, arena *owner, chain *links)
{
    const char *text = json_string_value(json_object_get(holder, "pipeline"));
    fsp_status status =
        text ? chain_create(run, registry, owner, text, links) : wrong_member(run, "pipeline");
    if (status == FSP_ERROR_USAGE)
        return run_locate(run, FSP_ERROR_DATA,
                          "the model uses a stage or setting that needs a newer facespace");
    if (status == FSP_OK)
        status = read_links(run, reader, prefix, json_object_get(holder, "stages"), input, classes,
                            links);
    return archive_blame(run, status);
}

static fsp_status read_framing(fsp_run *run, const json_t *manifest, face_framing *framing)
{
    json_t *stored = json_object_get(manifest, "framing");
    int detected;
    const char *detector = "cascade"; /* version 1 knew no other */
    if (!stored || json_is_null(stored))
        return FSP_OK;
    if (json_unpack(stored, "{sb s?s s[FFFF!] s[FF!]}", "detected", &detected, "detector",
                    &detector, "face", &framing->x, &framing->y, &framing->width, &framing->height,
                    "photo", &framing->photo_width, &framing->photo_height) != 0)
        return wrong_member(run, "framing");
    framing->detected = detected;
    if (strcmp(detector, "yunet") == 0)
        framing->detector = DETECTOR_YUNET;
    else if (strcmp(detector, "cascade") != 0)
        return wrong_member(run, "framing");
    /* A face may reach past the edge of a tight crop, but not far. */
    double reach =
        fmax(fmax(fabs(framing->x), fabs(framing->y)), fmax(framing->width, framing->height));
    double least = fmin(fmin(framing->width, framing->height),
                        fmin(framing->photo_width, framing->photo_height));
    if (reach > 4 || least < 0 || fmax(framing->photo_width, framing->photo_height) > LIMIT_PIXELS)
        return wrong_member(run, "framing");
    return FSP_OK;
}

static fsp_status read_gallery(fsp_run *run, archive_reader *reader, const json_t *gallery,
                               fsp_model *model)
{
    const char *text = json_string_value(json_object_get(gallery, "recipe"));
    if (!text)
        return wrong_member(run, "gallery");
    FSP_TRY(keep_text(run, &model->memory, text, &model->recipe));
    return read_state(run, reader, "gallery", gallery, &model->gallery);
}

fsp_status model_load(fsp_run *run, model_source source, fsp_model **result)
{
    archive_reader *reader;
    json_t *manifest;
    FSP_TRY(archive_open(run, source, &reader, &manifest));
    FSP_TRY(model_create(run, result));
    fsp_model *model = *result;
    FSP_TRY(archive_blame(run, read_input(run, manifest, model)));
    FSP_TRY(archive_blame(run, read_categories(run, manifest, model)));
    FSP_TRY(archive_blame(run, read_search(run, manifest, model)));
    FSP_TRY(archive_blame(run, read_framing(run, manifest, &model->framing)));
    FSP_TRY(read_chain(run, reader, source.registry, "", manifest, model->input, model->classes,
                       &model->memory, &model->fitted));
    model->version = (int)json_integer_value(json_object_get(manifest, "version"));
    const char *network = json_string_value(json_object_get(manifest, "network"));
    if (network)
        TRY_POINTER(model->network, text_format(run, &model->memory, "%s", network));
    const json_t *gallery = json_object_get(manifest, "gallery");
    if (!gallery)
        return FSP_OK;
    FSP_TRY(archive_blame(run, read_gallery(run, reader, gallery, model)));
    /* In version 1 this pipeline held nothing that was learnt. */
    if (model->version == 1 || !json_object_get(gallery, "pipeline"))
        return FSP_OK;
    return read_chain(run, reader, source.registry, "gallery/", gallery, model->input,
                      model->classes, &model->memory, &model->judge);
}
