/* Fits a face model. Everything in it follows from the crops, the pipeline and the options. */
#include "face/gallery.h"

#include "data/conform.h"
#include "data/pixels.h"
#include "face/strangers.h"
#include "io/tables/spellings.h"
#include "methods/defaults.h"
#include "methods/registry.h"

#include <string.h>

/* No classifier can be fitted to one person, so this holds its place until there are two. */
#define LONE_PIPELINE "unit"

static fsp_status usable_rows(fsp_run *run, const fsp_data *data, fsp_data *usable)
{
    size_t *rows, count = 0;
    TRY_SCRATCH(run, rows, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        if (!row_face(data, i).problem)
            rows[count++] = i;
    if (count == 0)
        return run_fail(run, FSP_ERROR_DATA, "no photo holds a usable face");
    *usable = data_slice(data, 0, data->rows);
    if (count == data->rows)
        return FSP_OK;
    run_warn(run, "photos without a usable face were left out: %zu", data->rows - count);
    return data_take_rows(run, data, rows, count, usable);
}

static fsp_status make_crops(fsp_run *run, const fsp_data *data, fsp_data *crops)
{
    data_form form = {.width = min_size(data->width, FACE_CROP_WIDTH),
                      .height = min_size(data->height, FACE_CROP_HEIGHT)};
    if (form.width < data->width || form.height < data->height)
        form = (data_form){.width = FACE_CROP_WIDTH, .height = FACE_CROP_HEIGHT};
    form.features = form.width * form.height;
    fsp_data usable, pixels;
    FSP_TRY(usable_rows(run, data, &usable));
    FSP_TRY(data_as_pixels(run, &usable, &pixels));
    FSP_TRY(conform_columns(run, &pixels, form, NULL, crops));
    if (data->weights)
        run_warn(run, "a face model ignores sample weights");
    crops->weights = NULL;
    crops->column_major = data->column_major;
    return FSP_OK;
}

/* Numbered in order of appearance, so that no gap tells of someone who was forgotten. */
static fsp_status store_groups(fsp_run *run, fsp_data *crops, fsp_state *gallery)
{
    int32_t *groups, *numbers, count = 0;
    FSP_TRY(state_add_integers(run, gallery, "groups", crops->rows, &groups));
    TRY_SCRATCH_ZEROS(run, numbers, data_group_bound(crops));
    for (size_t i = 0; i < crops->rows; i++) {
        int32_t *number = &numbers[crops->groups[i]];
        if (!*number)
            *number = ++count;
        groups[i] = *number - 1;
    }
    crops->groups = groups;
    return FSP_OK;
}

static fsp_status store(fsp_run *run, fsp_data *crops, fsp_search_options search,
                        fsp_state *gallery)
{
    state_array pixels = {"crops", ARRAY_BYTES, 2, crops->rows, crops->features, NULL};
    int32_t *labels;
    FSP_TRY(state_add(run, gallery, &pixels));
    memcpy(pixels.values, crops->bytes, crops->rows * crops->features);
    FSP_TRY(state_add_integers(run, gallery, "labels", crops->rows, &labels));
    memcpy(labels, crops->labels, crops->rows * sizeof *labels);
    FSP_TRY(state_add_diagnostic(run, gallery, "inner_folds", (double)search.folds));
    FSP_TRY(state_add_diagnostic(run, gallery, "inner_repeats", (double)search.repeats));
    return crops->groups ? store_groups(run, crops, gallery) : FSP_OK;
}

static fsp_status check_request(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                                double false_accept)
{
    if (!data->width)
        return run_fail(
            run, FSP_ERROR_DATA,
            "a face model needs images; give the shape of a table's rows (--shape WxH)");
    if (!data->labels)
        return run_fail(run, FSP_ERROR_DATA, "a face model needs labels, and the data has none");
    if (spec && !spec_classifies(spec))
        return run_fail(run, FSP_ERROR_USAGE,
                        "a face model's pipeline must end with a classifier, such as '| knn'");
    if (!(false_accept >= 0 && false_accept <= 1))
        return run_fail(run, FSP_ERROR_USAGE, "the false-accept rate must lie between 0 and 1");
    return FSP_OK;
}

static fsp_status fit_pipeline(fsp_run *run, const fsp_data *crops,
                               const fsp_search_options *search, fsp_model *model)
{
    size_t *sizes, people;
    fsp_spec spec;
    FSP_TRY(data_class_sizes(run, crops, &sizes, &people));
    FSP_TRY(spec_parse(run, stage_registry, &run->scratch,
                       people > 1 ? model->recipe : LONE_PIPELINE, &spec));
    progress_scope outer = progress_enter(run, 0.75);
    FSP_TRY(model_fit(run, &spec, crops, search, model));
    return progress_leave(run, outer);
}

fsp_status gallery_fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                       const fsp_face_options *options, fsp_model *model)
{
    FSP_TRY(check_request(run, spec, data, options->false_accept));
    /* The face's box would be a trace of people who are forgotten later. */
    model->framing = photo_facts_of(data).framing;
    model->framing.x = model->framing.y = model->framing.width = model->framing.height = 0;
    arena mark = run->scratch;
    fsp_data crops;
    FSP_TRY(make_crops(run, data, &crops));
    FSP_TRY(store(run, &crops, options->search, &model->gallery));
    TRY_POINTER(model->recipe,
                text_format(run, &model->memory, "%s", spec ? spec->text : FACE_PIPELINE));
    FSP_TRY(fit_pipeline(run, &crops, &options->search, model));
    progress_scope outer = progress_enter(run, 0.25);
    FSP_TRY(strangers_calibrate(
        run, &crops, options->false_accept > 0 ? options->false_accept : DEFAULT_FALSE_ACCEPT,
        model));
    arena_rewind(&run->scratch, mark);
    return progress_leave(run, outer);
}

static double setting(const fsp_model *model, const char *name)
{
    return *(const double *)state_values(&model->gallery, name);
}

fsp_status gallery_refit(fsp_run *run, const fsp_model *old, const fsp_data *crops,
                         fsp_model *model)
{
    fsp_face_options options = {.false_accept = setting(old, "false_accept"),
                                .search = {.folds = (size_t)setting(old, "inner_folds"),
                                           .repeats = (size_t)setting(old, "inner_repeats")}};
    fsp_spec spec;
    FSP_TRY(spec_parse(run, stage_registry, &run->scratch, old->recipe, &spec));
    FSP_TRY(gallery_fit(run, &spec, crops, &options, model));
    model->framing = old->framing;
    return FSP_OK;
}

fsp_data gallery_crops(const fsp_model *model)
{
    return (fsp_data){
        .rows = model->samples,
        .features = model->input.features,
        .width = model->input.width,
        .height = model->input.height,
        .bytes = state_values(&model->gallery, "crops"),
        .labels = state_values(&model->gallery, "labels"),
        .groups = state_values(&model->gallery, "groups"),
        .classes = model->classes,
        .class_names = model->class_names,
        .column_major = model->column_major,
    };
}

static fsp_status expect_setting(fsp_run *run, const fsp_model *model, const char *name,
                                 double most)
{
    FSP_TRY(state_expect(run, &model->gallery, name, ARRAY_REALS, 1, 1, NULL));
    if (setting(model, name) < 0 || setting(model, name) > most)
        return run_fail(run, FSP_ERROR_DATA, "'%s' is out of range", name);
    return FSP_OK;
}

fsp_status gallery_validate(fsp_run *run, const fsp_model *model)
{
    const fsp_state *gallery = &model->gallery;
    size_t rows = model->samples, *sizes, people;
    if (!model->input.width || !rows)
        return run_fail(run, FSP_ERROR_DATA, "it has no images");
    FSP_TRY(state_expect(run, gallery, "crops", ARRAY_BYTES, rows, model->input.features, NULL));
    FSP_TRY(state_expect_indices(run, gallery, "labels", rows, model->classes, NULL));
    if (state_find(gallery, "groups"))
        FSP_TRY(state_expect_indices(run, gallery, "groups", rows, rows, NULL));
    FSP_TRY(expect_setting(run, model, "false_accept", 1));
    FSP_TRY(expect_setting(run, model, "inner_folds", INT32_MAX));
    FSP_TRY(expect_setting(run, model, "inner_repeats", INT32_MAX));
    fsp_data crops = gallery_crops(model);
    FSP_TRY(data_class_sizes(run, &crops, &sizes, &people));
    if (chain_classifies(&model->fitted) != (people > 1))
        return run_fail(run, FSP_ERROR_DATA, "the pipeline does not suit its people");
    return strangers_validate(run, model);
}

fsp_status gallery_find(fsp_run *run, const fsp_model *model, const char *name, int32_t *label)
{
    int32_t *found;
    FSP_TRY(spellings_match(run, &name, 1, model->class_names, model->classes, &found));
    *label = *found;
    return FSP_OK;
}

fsp_status gallery_require(fsp_run *run, const fsp_model *model, const char *name, int32_t *label)
{
    FSP_TRY(gallery_find(run, model, name, label));
    if (*label < 0)
        return run_fail(run, FSP_ERROR_USAGE,
                        "the model knows nobody called '%s'; 'facespace inspect' lists its people",
                        name);
    return FSP_OK;
}
