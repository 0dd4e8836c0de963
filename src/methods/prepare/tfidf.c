/* Term frequency times inverse document frequency. A feature that is not 0 in m of the n training
 * rows is multiplied by its "idf", 1 + log((1 + n) / (1 + m)). Each row then gets length 1.
 *
 * It is scikit-learn's TfidfTransformer. */
#include "data/moments.h"
#include "methods/prepare/mapping.h"

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    (void)params;
    size_t *nonzeros;
    double *idf;
    FSP_TRY(column_nonzeros(run, train, &nonzeros));
    FSP_TRY(state_add_reals(run, state, "idf", train->features, &idf));
    for (size_t j = 0; j < train->features; j++)
        idf[j] = 1 + log((double)(1 + train->rows) / (double)(1 + nonzeros[j]));
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    return state_expect(run, state, "idf", ARRAY_REALS, state->input.features, 1, NULL);
}

static void weigh_row(const void *shared, stored_row row, double *result)
{
    const double *idf = shared;
    for (size_t k = 0; k < row.count; k++)
        result[k] = row.values[k] * idf[stored_column(row, k)];
    scale_to_unit(result, row.count, result);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    return scale_rows(run, input, weigh_row, state_values(state, "idf"), output);
}

const fsp_stage tfidf_stage = {
    .name = "tfidf",
    .summary = "Weigh each count by the rarity of its feature, and scale samples to length 1",
    .role = STAGE_PREPARE,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .keeps_columns = true,
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
