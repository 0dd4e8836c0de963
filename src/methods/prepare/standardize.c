/* A value x becomes (x - mean) scale, where the scale is 1 over its column's standard deviation in
 * the training data. A column that is constant there has scale 0. */
#include "data/moments.h"
#include "methods/blocks.h"

#include <float.h>

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    (void)params;
    column_moments moments;
    FSP_TRY(column_moments_of(run, train, &moments));

    double *mean, *scale;
    FSP_TRY(state_add_reals(run, state, "mean", train->features, &mean));
    FSP_TRY(state_add_reals(run, state, "scale", train->features, &scale));
    for (size_t j = 0; j < train->features; j++) {
        mean[j] = moments.means[j];
        double deviation = sqrt(moments.squares[j] / (double)train->rows);
        /* Values that differ only by rounding, like 0.3 and 0.1 + 0.2, count as constant. */
        scale[j] = deviation > 2 * DBL_EPSILON * fabs(mean[j]) ? 1 / deviation : 0;
    }
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(state_expect(run, state, "mean", ARRAY_REALS, state->input.features, 1, NULL));
    return state_expect(run, state, "scale", ARRAY_REALS, state->input.features, 1, NULL);
}

static fsp_status standardize_rows(fsp_run *run, const void *shared, const fsp_data *block,
                                   double *result)
{
    (void)run;
    const double *mean = state_values(shared, "mean"), *scale = state_values(shared, "scale");
    size_t features = block->features;
    for (size_t i = 0; i < block->rows; i++, result += features) {
        const double *row = data_row(block, i, result);
#pragma omp simd
        for (size_t j = 0; j < features; j++)
            result[j] = (row[j] - mean[j]) * scale[j] + 0.0; /* -0 + 0 is 0 */
    }
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    /* Long pieces, or threads would wait on each other for the same fresh pages. */
    return map_blocks(run, input, 8 * grain_for(input->features), standardize_rows, state, output);
}

const fsp_stage standardize_stage = {
    .name = "standardize",
    .summary = "Give each feature mean 0 and standard deviation 1",
    .role = STAGE_PREPARE,
    .keeps_columns = true,
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
