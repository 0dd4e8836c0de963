#include "pipeline/fit/importance.h"

#include <string.h>

/* Each input's share of a stage's importances, or of the scores of one that selects. NULL
 * if it has neither. */
static fsp_status importances_of(fsp_run *run, const chain_link *link, const double **result)
{
    size_t features = link->state.input.features;
    const state_array *found = state_find(&link->state, "importances");
    bool usable = found && found->type == ARRAY_REALS && found->rows * found->columns == features;
    *result = usable ? found->values : NULL;
    const state_array *indices = state_find(&link->state, "indices");
    if (!indices || link->step->stage->role == STAGE_PREPARE)
        return FSP_OK;
    const state_array *scores;
    double *shares, total = 0;
    FSP_TRY(state_expect_indices(run, &link->state, "indices", ANY_SIZE, features, NULL));
    FSP_TRY(state_expect(run, &link->state, "scores", ARRAY_REALS, indices->rows, 1, &scores));
    TRY_SCRATCH_ZEROS(run, shares, features);
    for (size_t k = 0; k < indices->rows; k++)
        total += fabs(((const double *)scores->values)[k]);
    for (size_t k = 0; k < indices->rows; k++)
        shares[((const int32_t *)indices->values)[k]] = ((const double *)scores->values)[k] / total;
    *result = shares;
    return FSP_OK;
}

/* Each input's share of a linear stage's squared coefficients. NULL for another stage. */
static fsp_status coefficient_shares(fsp_run *run, const fsp_state *state, const double **result)
{
    size_t features = state->input.features;
    const state_array *found = state_find(state, "components");
    if (!found || found->type != ARRAY_REALS || found->columns != features)
        return FSP_OK;
    const double *coefficients = found->values;
    double *shares, total = 0;
    TRY_SCRATCH_ZEROS(run, shares, features);
    for (size_t k = 0; k < found->rows * features; k++) {
        shares[k % features] += coefficients[k] * coefficients[k];
        total += coefficients[k] * coefficients[k];
    }
    for (size_t j = 0; j < features; j++)
        shares[j] /= total;
    *result = shares;
    return FSP_OK;
}

/* Coefficients can only be compared on features of one scale. */
static bool rescales(const chain *links)
{
    for (const chain_link *link = links->links; link < links->links + links->length; link++)
        if (state_find(&link->state, "scale") || state_find(&link->state, "idf"))
            return true;
    return false;
}

/* Adds the importances that a member gives the inputs of its stage, times its weight. They are
 * those of its first projection or else its classifier. */
static fsp_status add_member(fsp_run *run, const fsp_model *model, size_t i, double *shares,
                             bool *measured)
{
    const fsp_state *owner = chain_last_state(&model->fitted);
    fsp_model member = {.fitted = owner->members.chains[i], .input = owner->input};
    size_t link = 0;
    while (link + 1 < member.fitted.length &&
           member.fitted.links[link].step->stage->role != STAGE_PROJECT)
        link++;
    const double *own;
    FSP_TRY(importances_of(run, &member.fitted.links[link], &own));
    if (!own && (rescales(&model->fitted) || rescales(&member.fitted)))
        FSP_TRY(coefficient_shares(run, &member.fitted.links[link].state, &own));
    feature_list list = {0};
    *measured |= own != NULL;
    if (own)
        FSP_TRY(features_by_share(run, &member, link, own, &list));
    double weight = ((const double *)state_values(owner, "weights"))[i];
    for (const traced_feature *one = list.features; list.count--; one++)
        if (!one->origin.maker)
            shares[one->origin.column] += weight * one->score;
    return FSP_OK;
}

/* The weighted mean over the members that measure importance. NULL if none does. */
static fsp_status importances_of_members(fsp_run *run, const fsp_model *model,
                                         const double **result)
{
    const fsp_state *state = chain_last_state(&model->fitted);
    double *shares, total = 0;
    bool measured = false;
    TRY_SCRATCH_ZEROS(run, shares, state->input.features);
    for (size_t i = 0; i < state->members.count; i++)
        if (!state->members.chains[i].left_out)
            FSP_TRY(add_member(run, model, i, shares, &measured));
    for (size_t j = 0; j < state->input.features; j++)
        total += shares[j];
    for (size_t j = 0; total > 0 && j < state->input.features; j++)
        shares[j] /= total;
    *result = measured ? shares : NULL;
    return FSP_OK;
}

/* By input of the last stage. NULL if that is no classifier, or does not measure importance. */
static fsp_status classifier_shares(fsp_run *run, const fsp_model *model, const double **shares)
{
    const chain_link *link = &model->fitted.links[model->fitted.length - 1];
    *shares = NULL;
    if (link->step->stage->chooses_members)
        return importances_of_members(run, model, shares);
    return chain_classifies(&model->fitted) ? importances_of(run, link, shares) : FSP_OK;
}

fsp_status important_features(fsp_run *run, const fsp_model *model, feature_list *list)
{
    const double *shares;
    *list = (feature_list){0};
    FSP_TRY(classifier_shares(run, model, &shares));
    return shares ? features_by_share(run, model, model->fitted.length - 1, shares, list) : FSP_OK;
}

fsp_status input_importances(fsp_run *run, const fsp_model *model, double *importances)
{
    const double *shares;
    FSP_TRY(classifier_shares(run, model, &shares));
    if (!shares && chain_classifies(&model->fitted) && rescales(&model->fitted))
        FSP_TRY(coefficient_shares(run, chain_last_state(&model->fitted), &shares));
    if (!shares)
        return run_fail(run, FSP_ERROR_USAGE,
                        "the model does not measure importance; trees do, and so does logistic "
                        "after standardize or tfidf");
    feature_list list;
    FSP_TRY(features_by_share(run, model, model->fitted.length - 1, shares, &list));
    memset(importances, 0, model->input.features * sizeof *importances);
    for (const traced_feature *one = list.features; one < list.features + list.count; one++) {
        if (one->origin.maker)
            return run_fail(run, FSP_ERROR_USAGE,
                            "the classifier sees the outputs of %s, not the input's features",
                            one->origin.maker->name);
        importances[one->origin.column] += one->score;
    }
    return FSP_OK;
}
