/* Keeps the features whose variance exceeds a threshold and that are not 0 in enough rows. It needs
 * no labels. A feature's score is its variance. It filters and does not rank, so the features keep
 * their order. A category's variance is the sum of those of its one-hot columns, and its most
 * frequent level counts as 0.
 *
 * It does the work of scikit-learn's VarianceThreshold and of scanpy's filter_genes. */
#include "data/moments.h"
#include "data/one_hot.h"
#include "pipeline/interface/selection.h"

typedef struct threshold_params {
    double threshold;
    size_t min_samples;
} threshold_params;

static const param entries[] = {
    {PARAM(threshold_params, threshold, PARAM_REAL), .default_text = "0",
     .help = "The variance that a feature must exceed"},
    {PARAM(threshold_params, min_samples, PARAM_COUNT), .default_text = "1", .min = 1,
     .help = "The fewest training samples in which a feature must not be 0"},
    {0},
};

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    const threshold_params *settings = params;
    column_moments moments;
    size_t *nonzeros = NULL, count = 0;
    fsp_data numbers;
    FSP_TRY(one_hot_in_form(run, train, TAKES_FLOATS | TAKES_SPARSE, &numbers));
    FSP_TRY(column_moments_of(run, &numbers, &moments));
    one_hot_fold(data_form_of(train), sum_of_two, moments.squares);
    if (settings->min_samples > 1) /* whatever varies occurs once */
        FSP_TRY(column_nonzeros(run, train, &nonzeros));
    ranked *kept;
    double *variances;
    TRY_SCRATCH(run, kept, train->features);
    FSP_TRY(state_add_reals(run, state, ALL_SCORES, train->features, &variances));
    for (size_t j = 0; j < train->features; j++) {
        double variance = variances[j] = moments.squares[j] / (double)train->rows;
        if (variance > settings->threshold && (!nonzeros || nonzeros[j] >= settings->min_samples))
            kept[count++] = (ranked){j, variance};
    }
    if (count == 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "no feature has a variance above %g and occurs in %zu or more of the %zu "
                        "samples; lower threshold or min_samples",
                        settings->threshold, settings->min_samples, train->rows);
    return selection_store(run, kept, count, state);
}

const fsp_stage variance_threshold_stage = {
    .name = "variance_threshold",
    .summary = "Drop the features that hardly vary or that occur in few samples",
    .role = STAGE_SELECT,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .params = &(const param_table){sizeof(threshold_params), entries},
    .fit = fit,
    .validate = selection_validate,
    .apply = selection_apply,
};
