#include "pipeline/interface/selection.h"

#include <float.h>
#include <string.h>

const param_table selection_params = {sizeof(selection_size),
                                      (const param[]){SELECTION_PARAMS, {0}}};

fsp_status selection_count(fsp_run *run, const selection_size *size, size_t features, size_t *count)
{
    if (size->k > features)
        return run_fail(run, FSP_ERROR_DATA, "asked for %zu features, but there are only %zu",
                        size->k, features);
    *count = size->k ? size->k : max_size(1, (size_t)(size->fraction * (double)features + 0.5));
    return FSP_OK;
}

/* Rises as the score falls. */
static uint64_t rank_key(double score)
{
    uint64_t bits;
    score += 0.0; /* -0 ties with 0 */
    memcpy(&bits, &score, sizeof bits);
    return bits >> 63 ? bits : bits ^ (UINT64_MAX >> 1);
}

/* One stable pass of a radix sort, by the byte of the key at `shift`. */
static void sort_by_byte(const ranked_feature *from, size_t count, int shift, ranked_feature *to)
{
    uint32_t start[UINT8_MAX + 2] = {0};
    for (size_t j = 0; j < count; j++)
        start[(uint8_t)(rank_key(from[j].score) >> shift) + 1]++;
    for (size_t byte = 0; byte < UINT8_MAX; byte++)
        start[byte + 1] += start[byte];
    for (size_t j = 0; j < count; j++)
        to[start[(uint8_t)(rank_key(from[j].score) >> shift)]++] = from[j];
}

/* The radix sort's tables would cost more than sorting so few. */
enum { FEW_FEATURES = 64 };

static void sort_by_insertion(ranked_feature *ranking, size_t count)
{
    for (size_t j = 1; j < count; j++) {
        ranked_feature moving = ranking[j];
        size_t place = j;
        for (; place > 0 && rank_key(moving.score) < rank_key(ranking[place - 1].score); place--)
            ranking[place] = ranking[place - 1];
        ranking[place] = moving;
    }
}

fsp_status rank_by_score(fsp_run *run, const double *scores, size_t features,
                         ranked_feature **ranking)
{
    TRY_SCRATCH(run, *ranking, features);
    for (size_t j = 0; j < features; j++)
        (*ranking)[j] = (ranked_feature){(int32_t)j, scores[j]};
    if (features <= FEW_FEATURES) {
        sort_by_insertion(*ranking, features);
        return FSP_OK;
    }
    arena mark = run->scratch;
    ranked_feature *spare;
    TRY_SCRATCH(run, spare, features);
    for (int shift = 0; shift < 64; shift += 16) {
        sort_by_byte(*ranking, features, shift, spare);
        sort_by_byte(spare, features, shift + 8, *ranking);
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status selection_store(fsp_run *run, const ranked_feature *ranking, size_t count,
                           fsp_state *state)
{
    int32_t *indices;
    double *scores;
    FSP_TRY(state_add_integers(run, state, "indices", count, &indices));
    FSP_TRY(state_add_reals(run, state, "scores", count, &scores));
    for (size_t i = 0; i < count; i++) {
        indices[i] = ranking[i].index;
        scores[i] = ranking[i].score == SCORE_OF_CONSTANT ? 0 : fmin(ranking[i].score, DBL_MAX);
    }
    return FSP_OK;
}

fsp_status selection_keep(fsp_run *run, const stage_candidate *candidates, size_t count,
                          const ranked_feature *ranking)
{
    for (size_t i = 0; i < count; i++) {
        size_t kept;
        FSP_TRY(
            selection_count(run, candidates[i].params, candidates[i].state->input.features, &kept));
        FSP_TRY(selection_store(run, ranking, kept, candidates[i].state));
    }
    return FSP_OK;
}

fsp_status selection_validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    const state_array *indices;
    FSP_TRY(state_expect_indices(run, state, "indices", ANY_SIZE, state->input.features, &indices));
    state->output = (data_form){.features = indices->rows, .levels = state->input.levels};
    return state_expect(run, state, "scores", ARRAY_REALS, indices->rows, 1, NULL);
}

fsp_status selection_apply(fsp_run *run, const void *params, const fsp_state *state,
                           const fsp_data *input, fsp_data *output)
{
    (void)params;
    return data_gather_columns(run, input, state_values(state, "indices"), output);
}
