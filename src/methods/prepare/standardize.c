/* A value x becomes (x - mean) scale, where the scale is 1 over its column's standard deviation in
 * the training data. A column that is constant there has scale 0. Sparse data stays
 * sparse: what 0 becomes is its fill. A row of weight w counts as w rows do. */
#include "data/moments.h"
#include "methods/prepare/mapping.h"

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    (void)params;
    column_moments moments;
    FSP_TRY(weighted_column_moments_of(run, train, &moments));

    double *mean, *scale;
    FSP_TRY(state_add_reals(run, state, "mean", train->features, &mean));
    FSP_TRY(state_add_reals(run, state, "scale", train->features, &scale));
    for (size_t j = 0; j < train->features; j++) {
        mean[j] = moments.means[j];
        scale[j] = inverse_deviation(&moments, j);
    }
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(state_expect(run, state, "mean", ARRAY_REALS, state->input.features, 1, NULL));
    return state_expect(run, state, "scale", ARRAY_REALS, state->input.features, 1, NULL);
}

typedef struct scaling {
    const double *mean, *scale;
} scaling;

static double standardized(scaling by, size_t column, double value)
{
    return (value - by.mean[column]) * by.scale[column] + 0.0; /* -0 + 0 is 0 */
}

static void standardize_row(const void *shared, stored_row row, double *result)
{
    const scaling by = *(const scaling *)shared;
    if (row.columns) {
        for (size_t k = 0; k < row.count; k++)
            result[k] = standardized(by, (size_t)row.columns[k], row.values[k]);
        return;
    }
#pragma omp simd
    for (size_t j = 0; j < row.count; j++)
        result[j] = standardized(by, j, row.values[j]);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    scaling by = {state_values(state, "mean"), state_values(state, "scale")};
    return map_values(run, input, standardize_row, &by, output);
}

const fsp_stage standardize_stage = {
    .name = "standardize",
    .summary = "Give each feature mean 0 and standard deviation 1",
    .role = STAGE_PREPARE,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .keeps_columns = true,
    .takes_weights = true,
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
