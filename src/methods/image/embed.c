/* A network's vector for each face, at length 1. The network sees the photo itself, in colour, so
 * the vectors are made once, when the photos are loaded, and travel beside the rows.
 *
 * Each is the mean of the vectors of the aligned crop and of its mirror image. Nothing is
 * fitted. */
#include "pipeline/interface/stage.h"

#include <math.h>

static fsp_status refuse_rows(fsp_run *run)
{
    return run_fail(
        run, FSP_ERROR_DATA,
        "its input has no vectors of a network; 'facespace models get' fetches the networks");
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    (void)params;
    if (!train->embeddings.size)
        return refuse_rows(run);
    return state_add_diagnostic(run, state, "size", (double)train->embeddings.size);
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(state_expect(run, state, "size", ARRAY_REALS, 1, 1, NULL));
    double size = *(const double *)state_values(state, "size");
    if (size < 1 || size > MOST_EMBEDDING_SIZE)
        return run_fail(run, FSP_ERROR_DATA, "'size' is out of range");
    state->output = (data_form){.features = (size_t)size};
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    size_t size = state->output.features;
    if (input->embeddings.size != size)
        return refuse_rows(run);
    double *values;
    FSP_TRY(data_add_reals(run, output, &values));
    for (size_t i = 0; i < input->rows; i++) {
        const float *vector = input->embeddings.values + i * size;
        double squares = 0;
        for (size_t j = 0; j < size; j++)
            squares += (double)vector[j] * vector[j];
        for (size_t j = 0; j < size; j++)
            values[i * size + j] = squares > 0 ? vector[j] / sqrt(squares) : 0;
    }
    return run_poll(run);
}

const fsp_stage embed_stage = {
    .name = "embed",
    .summary = "Turn each face into a pretrained network's vector",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .embedding_use = EMBEDDINGS_NEEDED,
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
