/* A face model as it comes from a file. */
#include "face/embed/descriptors.h"
#include "face/model/fit.h"

#include <string.h>

#define DEFAULT_OF_VERSION_1                                                                       \
    "resize | illumination | mirror | shift | sift | ridge | knn(metric=cosine)"

static fsp_status expect_option(fsp_run *run, const fsp_state *samples, const char *name,
                                double least, double most)
{
    FSP_TRY(state_expect(run, samples, name, ARRAY_REALS, 1, 1, NULL));
    double value = *(const double *)state_values(samples, name);
    if (value < least || value > most)
        return run_fail(run, FSP_ERROR_DATA, "'%s' is out of range", name);
    return FSP_OK;
}

/* What all versions hold. */
static fsp_status check_samples(fsp_run *run, const fsp_model *model)
{
    const fsp_state *samples = &model->gallery;
    size_t rows = model->samples;
    if (!rows)
        return run_fail(run, FSP_ERROR_DATA, "it has no samples");
    if (model->input.width || model->version == 1)
        FSP_TRY(state_expect(run, samples, "crops", ARRAY_BYTES, rows,
                             model->input.width * model->input.height, NULL));
    FSP_TRY(state_expect_indices(run, samples, "labels", rows, model->classes, NULL));
    if (state_find(samples, "groups"))
        FSP_TRY(state_expect_indices(run, samples, "groups", rows, rows, NULL));
    FSP_TRY(expect_option(run, samples, "false_accept", 1e-300, 1));
    FSP_TRY(expect_option(run, samples, "inner_folds", 0, INT32_MAX));
    if (state_find(samples, "metric"))
        FSP_TRY(expect_option(run, samples, "metric", 0, METRIC_COUNT - 1));
    return expect_option(run, samples, "inner_repeats", 0, INT32_MAX);
}

static fsp_status check_vectors(fsp_run *run, const fsp_model *model)
{
    const fsp_state *samples = &model->gallery;
    bool images = model->input.width, given = !images || model->network;
    if (images)
        FSP_TRY(state_expect(run, samples, "descriptors", ARRAY_BYTES, model->samples,
                             DESCRIPTOR_SIZE, NULL));
    if (given)
        FSP_TRY(state_expect(run, samples, "vectors", ARRAY_FLOATS, model->samples,
                             images ? ANY_SIZE : model->input.features, NULL));
    size_t expected = 4 + 2 * images + given;
    static const char *const optional[] = {"groups", "metric", "one_standard_error"};
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        expected += state_find(samples, optional[i]) != NULL;
    if (samples->array_count != expected)
        return run_fail(run, FSP_ERROR_DATA, "it has arrays that do not belong to it");
    return FSP_OK;
}

/* Version 1 holds crops and a fitted pipeline, which goes on naming the nearest person until the
 * next change. The gallery is made from the crops. */
static fsp_status migrate(fsp_run *run, fsp_model *model)
{
    if (!model->input.width)
        return run_fail(run, FSP_ERROR_DATA, "it has no images");
    fsp_data crops = samples_as_data(model);
    fsp_face_options options = samples_options(model);
    crops.embeddings = (row_embeddings){0};
    model->network = NULL;
    arena_move(&run->scratch, &model->gallery.memory);
    model->gallery = (fsp_state){0};
    FSP_TRY(samples_store(run, &crops, &model->gallery));
    FSP_TRY(samples_store_options(run, options, &model->gallery));
    if (strcmp(model->recipe, DEFAULT_OF_VERSION_1) == 0)
        model->recipe = GALLERY_PIPELINE;
    /* For one person it held no classifier. */
    return fit_gallery_to_samples(
        run, model, chain_classifies(&model->fitted) ? &model->judge : &model->fitted);
}

fsp_status face_model_open(fsp_run *run, fsp_model *model)
{
    FSP_TRY(check_samples(run, model));
    FSP_TRY(model->version == 1 ? migrate(run, model) : check_vectors(run, model));
    fsp_data samples = samples_as_data(model);
    const chain *gallery = model->judge.length ? &model->judge : &model->fitted;
    size_t *sizes, people;
    FSP_TRY(data_class_sizes(run, &samples, &sizes, &people));
    if (!chain_classifies(&model->fitted) || gallery->length != 1 ||
        gallery->links->step->stage != &gallery_stage ||
        state_find(gallery_state(model), "people")->rows != people)
        return run_fail(run, FSP_ERROR_DATA, "the pipeline does not suit its people");
    return FSP_OK;
}
