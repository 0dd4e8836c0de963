#include "pipeline/interface/selection.h"

#include "data/categories.h"

#include <float.h>

const param_table selection_params = {sizeof(selection_size),
                                      (const param[]){SELECTION_PARAMS, {0}}};

fsp_status selection_count(fsp_run *run, const selection_size *size, size_t features, size_t *count)
{
    if (size->k > features)
        return run_fail(run, FSP_ERROR_DATA, "asked for %zu features, but there are only %zu",
                        size->k, features);
    if (size->k)
        *count = size->k;
    else if (size->fraction > 0)
        *count = max_size(1, (size_t)(size->fraction * (double)features + 0.5));
    else
        *count = min_size((features + 1) / 2, MOST_DEFAULT_PICKS);
    return FSP_OK;
}

static double stored_score(double score)
{
    return score == SCORE_OF_CONSTANT ? 0 : fmin(score, DBL_MAX);
}

fsp_status selection_store(fsp_run *run, const ranked *ranking, size_t count, fsp_state *state)
{
    int32_t *indices;
    double *scores;
    FSP_TRY(state_add_integers(run, state, "indices", count, &indices));
    FSP_TRY(state_add_reals(run, state, "scores", count, &scores));
    for (size_t i = 0; i < count; i++) {
        indices[i] = (int32_t)ranking[i].index;
        scores[i] = stored_score(ranking[i].score);
    }
    return FSP_OK;
}

fsp_status selection_keep(fsp_run *run, const stage_candidate *candidates, size_t count,
                          const ranked *ranking)
{
    for (size_t i = 0; i < count; i++) {
        size_t kept;
        FSP_TRY(
            selection_count(run, candidates[i].params, candidates[i].state->input.features, &kept));
        FSP_TRY(selection_store(run, ranking, kept, candidates[i].state));
    }
    return FSP_OK;
}

fsp_status selection_store_all_scores(fsp_run *run, const stage_candidate *candidates, size_t count,
                                      const ranked *ranking)
{
    for (size_t i = 0; i < count; i++) {
        size_t features = candidates[i].state->input.features;
        double *scores;
        FSP_TRY(state_add_reals(run, candidates[i].state, ALL_SCORES, features, &scores));
        for (size_t rank = 0; rank < features; rank++)
            scores[ranking[rank].index] = stored_score(ranking[rank].score);
    }
    return FSP_OK;
}

fsp_status selection_validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    const state_array *indices;
    FSP_TRY(state_expect_indices(run, state, "indices", ANY_SIZE, state->input.features, &indices));
    state->output = (data_form){.features = indices->rows, .levels = state->input.levels};
    FSP_TRY(categories_gather(run, &state->memory, state->input.categories, indices->values,
                              indices->rows, &state->output.categories));
    return state_expect(run, state, "scores", ARRAY_REALS, indices->rows, 1, NULL);
}

fsp_status selection_apply(fsp_run *run, const void *params, const fsp_state *state,
                           const fsp_data *input, fsp_data *output)
{
    (void)params;
    return data_gather_columns(run, input, state_values(state, "indices"), output);
}
