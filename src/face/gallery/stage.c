#include "face/embed/descriptors.h"
#include "face/gallery/arrays.h"
#include "face/gallery/population.h"

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    (void)params;
    gallery_vectors vectors;
    FSP_TRY(gallery_vectors_of(run, train, true, &vectors));
    return gallery_learn(run, train, vectors, state);
}

static fsp_status validate_plain(fsp_run *run, const fsp_state *state, size_t people)
{
    const state_array *templates;
    size_t size = state->input.width ? ANY_SIZE : state->input.features;
    FSP_TRY(
        state_expect(run, state, templates_name(PLAIN), ARRAY_FLOATS, people, size, &templates));
    if (!state_find(state, "population"))
        return FSP_OK;
    FSP_TRY(state_expect(run, state, "offsets", ARRAY_FLOATS, people, 1, NULL));
    return state_expect(run, state, "population", ARRAY_BYTES, POPULATION_POINTS,
                        templates->columns, NULL);
}

static fsp_status validate_adapted(fsp_run *run, const fsp_state *state, size_t people)
{
    data_form input = state->input;
    size_t size = input.width ? DESCRIPTOR_SIZE : input.features + 1;
    if (!input.width || state_find(state, "standardizing"))
        FSP_TRY(state_expect(run, state, "standardizing", ARRAY_FLOATS, 2, size - 1, NULL));
    if (state_find(state, "whitening"))
        FSP_TRY(state_expect(run, state, "whitening", ARRAY_FLOATS, ANY_SIZE, size, NULL));
    const state_array *owners = state_find(state, "owners");
    if (owners && (!input.width || state_find(state, "standardizing")))
        return run_fail(run, FSP_ERROR_DATA, "'owners' belongs to a gallery of images");
    if (owners)
        FSP_TRY(state_expect_indices(run, state, "owners", ANY_SIZE, people, NULL));
    return state_expect(run, state, templates_name(ADAPTED), ARRAY_FLOATS,
                        owners ? owners->rows : people, size, NULL);
}

static fsp_status validate_settings(fsp_run *run, const fsp_state *state, double *weight)
{
    FSP_TRY(state_expect(run, state, "settings", ARRAY_REALS, SETTINGS_SIZE, 1, NULL));
    FSP_TRY(state_expect(run, state, "adapted_weight", ARRAY_REALS, 1, 1, NULL));
    const double *values = state_values(state, "settings");
    const double *distances = ((const gallery_settings *)values)->prior_distances;
    *weight = *(const double *)state_values(state, "adapted_weight");
    bool sound = *weight >= 0 && *weight <= 1 && distances[PLAIN] > 0 && distances[ADAPTED] > 0;
    for (size_t i = 0; i < SETTINGS_SIZE; i++)
        sound &= fabs(values[i]) < -LOWEST_SCORE;
    return sound ? FSP_OK : run_fail(run, FSP_ERROR_DATA, "a setting is out of range");
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    const state_array *people, *trials;
    double weight;
    FSP_TRY(state_expect_indices(run, state, "people", ANY_SIZE, state->classes, &people));
    FSP_TRY(validate_settings(run, state, &weight));
    if (state_find(state, "trial_scores")) {
        FSP_TRY(state_expect(run, state, "trial_scores", ARRAY_REALS, ANY_SIZE, 1, &trials));
        FSP_TRY(
            state_expect_indices(run, state, "trial_labels", trials->rows, state->classes, NULL));
    }
    if (weight < 1)
        FSP_TRY(validate_plain(run, state, people->rows));
    return weight > 0 ? validate_adapted(run, state, people->rows) : FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    fsp_prediction *predictions;
    double *shares;
    TRY_SCRATCH(run, predictions, input->rows);
    FSP_TRY(data_add_reals(run, output, &shares));
    return gallery_match(run, state, input, false, predictions, shares);
}

const fsp_stage gallery_stage = {
    .name = "gallery",
    .summary = "Name the person whose mean face or vector is nearest; the default for images",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .embedding_use = EMBEDDINGS_IF_ANY,
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
