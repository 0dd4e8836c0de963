#include "face/model/fit.h"

#include "base/text.h"
#include "data/conform.h"
#include "data/pixels.h"
#include "methods/defaults.h"
#include "methods/image/resize.h"
#include "pipeline/fit/step.h"

#include <string.h>

fsp_status fit_gallery_to_samples(fsp_run *run, fsp_model *model, chain *links)
{
    static const fsp_stage *const only_gallery[] = {&gallery_stage, NULL};
    fsp_data samples = samples_as_data(model);
    FSP_TRY(chain_create(run, only_gallery, &model->memory, GALLERY_PIPELINE, links));
    chain_link *link = links->links;
    link->state = (fsp_state){.input = model->input, .classes = model->classes};
    FSP_TRY(gallery_learn(run, &samples, samples_as_vectors(model), &link->state));
    return step_validate(run, link->step, &link->state);
}

static fsp_status fit_own_pipeline(fsp_run *run, stage_list registry, fsp_model *model)
{
    fsp_data samples = samples_as_data(model);
    if (!samples.width) {
        const float *stored = samples_as_vectors(model).given.floats;
        double *values;
        TRY_SCRATCH(run, values, samples.rows * samples.features);
        for (size_t j = 0; j < samples.rows * samples.features; j++)
            values[j] = stored[j];
        samples.reals = values;
    }
    fsp_spec spec;
    fsp_search_options search = samples_options(model).search;
    FSP_TRY(spec_parse(run, registry, &run->scratch, model->recipe, &spec));
    return model_fit(run, &spec, &samples, &search, model);
}

fsp_status fit_to_samples(fsp_run *run, stage_list registry, fsp_model *model)
{
    fsp_data samples = samples_as_data(model);
    size_t *sizes, people;
    FSP_TRY(data_class_sizes(run, &samples, &sizes, &people));
    /* Other classifiers cannot be fitted to one person. */
    if (people == 1 || strcmp(model->recipe, GALLERY_PIPELINE) == 0)
        return fit_gallery_to_samples(run, model, &model->fitted);
    FSP_TRY(fit_gallery_to_samples(run, model, &model->judge));
    return fit_own_pipeline(run, registry, model);
}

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

/* The gallery needs no more than the standard crop. A user's pipeline gets every pixel. */
static fsp_status make_crops(fsp_run *run, const fsp_data *data, bool shrink, fsp_data *crops)
{
    data_form form = data_form_of(data);
    if (shrink && (form.width > FACE_CROP_WIDTH || form.height > FACE_CROP_HEIGHT))
        form = (data_form){(size_t)FACE_CROP_WIDTH * FACE_CROP_HEIGHT, FACE_CROP_WIDTH,
                           FACE_CROP_HEIGHT, 0, NULL};
    fsp_data usable, pixels;
    FSP_TRY(usable_rows(run, data, &usable));
    FSP_TRY(data_as_pixels(run, &usable, &pixels));
    FSP_TRY(conform_columns(run, &pixels, form, NULL, crops));
    crops->column_major = data->column_major;
    return FSP_OK;
}

data_form face_crop_form(const fsp_spec *spec)
{
    size_t width = FACE_CROP_WIDTH, height = FACE_CROP_HEIGHT;
    for (const spec_slot *slot = spec->slots; slot < spec->slots + spec->length; slot++)
        for (const step *one = slot->steps; one < slot->steps + slot->count; one++)
            if (one->stage == &resize_stage) {
                const resize_params *asked = one->params;
                width = max_size(width, asked->width);
                height = max_size(height, asked->height);
            }
    bool standard = width == FACE_CROP_WIDTH && height == FACE_CROP_HEIGHT;
    return standard ? (data_form){0} : (data_form){width * height, width, height, 0, NULL};
}

fsp_status check_false_accept(fsp_run *run, double false_accept)
{
    if (!(false_accept >= 0 && false_accept <= 1))
        return run_fail(run, FSP_ERROR_USAGE, "the false-accept rate must lie between 0 and 1");
    return FSP_OK;
}

static fsp_status check_request(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                                double false_accept)
{
    if (!data->labels)
        return run_fail(run, FSP_ERROR_DATA, "a face model needs labels, and the data has none");
    if (spec && !spec_classifies(spec))
        return run_fail(run, FSP_ERROR_USAGE,
                        "a face model's pipeline must end with a classifier, such as '| knn'");
    if (data->weights || data->balances_classes)
        run_warn(run, "a face model ignores sample weights and class weights");
    return check_false_accept(run, false_accept);
}

fsp_status face_model_fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                          const fsp_face_options *options, fsp_model *model)
{
    FSP_TRY(check_request(run, spec, data, options->false_accept));
    bool own_pipeline = spec && (spec->length > 1 || spec->slots->steps->stage != &gallery_stage);
    TRY_POINTER(model->recipe, text_format(run, &model->memory, "%s",
                                           own_pipeline ? spec->text : GALLERY_PIPELINE));
    /* The face's box would be a trace of people who are forgotten later. */
    face_framing *framing = &model->framing;
    *framing = photo_facts_of(data).framing;
    framing->x = framing->y = framing->width = framing->height = 0;

    arena mark = run->scratch;
    fsp_data samples = data_slice(data, 0, data->rows);
    if (data->width)
        FSP_TRY(make_crops(run, data, !own_pipeline, &samples));
    FSP_TRY(model_remember_input(run, &samples, samples.width > 0, model));
    FSP_TRY(samples_store(run, &samples, &model->gallery));
    FSP_TRY(samples_renumber_groups(run, &model->gallery));
    arena_rewind(&run->scratch, mark);

    fsp_face_options settled = *options;
    settled.false_accept = options->false_accept > 0 ? options->false_accept : DEFAULT_FALSE_ACCEPT;
    FSP_TRY(samples_store_options(run, settled, &model->gallery));
    FSP_TRY(fit_to_samples(run, own_pipeline ? spec->registry : NULL, model));
    arena_rewind(&run->scratch, mark);
    return run_progress(run, 1);
}
