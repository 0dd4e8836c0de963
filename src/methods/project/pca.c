/* Principal component analysis: the leading eigenvectors of the covariance X'X / (n - 1), X
 * centred. `variance` keeps the fewest whose eigenvalues reach that share of the total, the skipped
 * ones included; `components` counts those after the skipped. Whitening gives each output
 * variance 1. O(n d min(n, d)) time, and min(n, d)^2 memory beside the components;
 * a few components take only products with X. A row of weight w counts as w rows do.
 *
 * It never gives more components than the data's rank. A few components of large data come from
 * block Lanczos. On float32 data that multiplies in floats, so the variances are right to about
 * six digits. It is repeated in doubles if the last variance is under 1/10,000 of the first.
 *
 * Components are dense. So for large, sparse data (over 4,096 rows and features, with under 1
 * value in 16 stored), `variance` keeps at most 100 and says so. Give `components` for more. */
#include "methods/project/axes.h"
#include "pipeline/interface/linear.h"

#include <string.h>

typedef struct pca_params {
    size_t components;
    double variance;
    size_t skip;
    bool whiten;
} pca_params;

static const param entries[] = {
    {PARAM(pca_params, components, PARAM_COUNT), .min = 1, .exclusive = true,
     .help = "Number of components to keep"},
    {PARAM(pca_params, variance, PARAM_REAL), .default_text = "0.95", .above_min = true, .max = 1,
     .exclusive = true, .help = "Share of the variance to reach, counting skipped components"},
    {PARAM(pca_params, skip, PARAM_COUNT), .default_text = "0",
     .help = "Leading components to drop; in faces the first few are mostly lighting"},
    {PARAM(pca_params, whiten, PARAM_FLAG), .default_text = "false",
     .help = "Scale each component to variance 1"},
    {0},
};

static size_t least_axes(const pca_params *params)
{
    return params->skip + max_size(params->components, 1);
}

/* A share that is met exactly must not take one more axis for a rounding error. */
static double share_to_reach(const pca_params *params)
{
    return params->variance < 1 ? params->variance * (1 - 1e-12) : 1;
}

static fsp_status count_kept(fsp_run *run, const pca_params *params, const principal_axes *found,
                             fsp_state *state, size_t *kept)
{
    eigen_request request = {least_axes(params), share_to_reach(params) * found->scatter};
    size_t end = eigen_request_count(request, found->scatters, found->axes.rows);
    if (end && end <= params->skip)
        return run_fail(run, FSP_ERROR_DATA, "cannot skip %zu components, as the data has only %zu",
                        params->skip, end);
    *kept = end ? end - params->skip : 0;
    if (!end)
        return state_note(run, state, "the data is constant, so the one output is always 0");
    if (found->capped && !params->components && end == found->axes.rows)
        return state_note(run, state,
                          "kept %zu components, the most that a variance takes from large sparse "
                          "data; give components for more",
                          *kept);
    if (*kept < params->components)
        return state_note(run, state, "the data's rank allows fewer components than asked for");
    return FSP_OK;
}

static fsp_status store(fsp_run *run, const pca_params *params, const principal_axes *found,
                        fsp_state *state)
{
    size_t kept;
    matrix components;
    double *variances, explained = 0;
    double freedom = fmax(found->mass - 1, found->mass / 2); /* weights may sum to 1 or less */
    FSP_TRY(count_kept(run, params, found, state, &kept));
    FSP_TRY(linear_add(run, state, found->mean, max_size(kept, 1), &components));
    FSP_TRY(state_add_reals(run, state, "variances", components.rows, &variances));
    memset(components.values, 0, components.columns * sizeof(double));
    variances[0] = 0;
    for (size_t k = 0; k < kept; k++) {
        const double *axis = matrix_row(found->axes, params->skip + k);
        variances[k] = found->scatters[params->skip + k] / freedom;
        explained += found->scatters[params->skip + k] / found->scatter;
        double scale = params->whiten ? 1 / sqrt(variances[k]) : 1;
        for (size_t j = 0; j < components.columns; j++)
            matrix_row(components, k)[j] = scale * axis[j];
    }
    FSP_TRY(state_add_diagnostic(run, state, "explained", fmin(explained, 1)));
    return state_add_diagnostic(run, state, "total_variance", found->scatter / freedom);
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    size_t axes = 0;
    double share = 0;
    for (size_t i = 0; i < count; i++) {
        const pca_params *params = candidates[i].params;
        FSP_TRY(check_components(run, params->components, train));
        axes = max_size(axes, least_axes(params));
        share = fmax(share, share_to_reach(params));
    }
    principal_axes found;
    FSP_TRY(principal_axes_of(run, train, axes, share, SPAN_WEIGHTED, &found));
    for (size_t i = 0; i < count; i++)
        FSP_TRY(store(run, candidates[i].params, &found, candidates[i].state));
    return FSP_OK;
}

const fsp_stage pca_stage = {
    .name = "pca",
    .summary = "Project on the directions of largest variance (Eigenfaces)",
    .role = STAGE_PROJECT,
    .params = &(const param_table){sizeof(pca_params), entries},
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .fit_many = fit_many,
    .validate = linear_validate,
    .apply = linear_apply,
};
