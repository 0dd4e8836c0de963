/* Keeps the subset of features on which a pipeline cross-validates best, of those that a search
 * meets. A kept feature scores the merit lost without it: the best subset's, less that of the
 * best one met that lacks the feature and is no larger than k. */
#include "base/limits.h"
#include "base/text.h"
#include "methods/select/ties.h"
#include "methods/select/wrapper_search.h"

#include <math.h>

typedef enum search_kind { FORWARD, BACKWARD, EXHAUSTIVE, ANNEALING, GENETIC } search_kind;

static fsp_status (*const searches[])(fsp_run *, subset_cache *) = {
    [FORWARD] = search_forward,     [BACKWARD] = search_backward, [EXHAUSTIVE] = search_exhaustive,
    [ANNEALING] = search_annealing, [GENETIC] = search_genetic,
};

typedef struct wrapper_params {
    search_kind search;
    size_t k, folds, budget;
} wrapper_params;

static const param entries[] = {
    {PARAM(wrapper_params, search, PARAM_CHOICE), .default_text = "forward",
     .choices =
         (const char *const[]){"forward", "backward", "exhaustive", "annealing", "genetic", NULL},
     .help = "How subsets are chosen for scoring"},
    {PARAM(wrapper_params, k, PARAM_COUNT), .min = 1,
     .help = "Most features to keep; by default any number"},
    {PARAM(wrapper_params, folds, PARAM_COUNT), .default_text = "5", .min = 2, .max = LIMIT_TRIALS,
     .help = "Folds of the cross-validation that scores a subset"},
    {PARAM(wrapper_params, budget, PARAM_COUNT), .default_text = "5000", .min = 1, .max = 1e7,
     .help = "Most subsets to score; each costs one fit of the pipeline per fold"},
    {0},
};

static double loss_without(const subset_cache *cache, int32_t feature)
{
    /* If the search met no subset without the feature, the rival is the worst score, or for log
     * loss that of guessing evenly. */
    double rival = metrics[cache->metric].is_loss
                       ? fmin(-log((double)cache->data->classes), cache->best->merit)
                       : 0;
    for (const subset *set = cache->newest; set; set = set->earlier)
        if (set->merit > rival && set->size <= cache->most && !subset_has(set, feature))
            rival = set->merit;
    return cache->best->merit - rival;
}

static fsp_status store_best(fsp_run *run, const subset_cache *cache, const int32_t *order,
                             fsp_state *state)
{
    const subset *best = cache->best;
    double *losses;
    TRY_SCRATCH(run, losses, best->size);
    for (size_t i = 0; i < best->size; i++)
        losses[i] = loss_without(cache, best->features[i]);
    ranked *ranking;
    FSP_TRY(rank_by_score(run, losses, best->size, &ranking));
    for (size_t i = 0; i < best->size; i++)
        ranking[i].index = order[best->features[ranking[i].index]];
    return selection_store(run, ranking, best->size, state);
}

static fsp_status report(fsp_run *run, const subset_cache *cache, fsp_state *state)
{
    const char *name;
    TRY_POINTER(name, text_format(run, &state->memory, "inner_%s", metrics[cache->metric].key));
    FSP_TRY(state_add_diagnostic(run, state, name, fabs(cache->best->merit)));
    FSP_TRY(state_add_diagnostic(run, state, "subsets", (double)cache->scored));
    FSP_TRY(state_add_diagnostic(run, state, "budget", (double)cache->budget));
    if (cache->cut_short)
        FSP_TRY(state_note(run, state,
                           "the search was cut short by its budget of %zu subsets; raise budget "
                           "to finish it",
                           cache->budget));
    if (cache->some_unusable)
        FSP_TRY(state_note(run, state,
                           "subsets on which the pipeline in brackets fails were passed over"));
    return FSP_OK;
}

static bool has_weight(const fsp_data *train)
{
    for (size_t row = 0; train->weights && row < train->rows; row++)
        if (train->weights[row] > 0)
            return true;
    return !train->weights;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    if (!has_weight(train))
        return run_fail(run, FSP_ERROR_DATA, "every sample has weight zero");
    const wrapper_params *given = params;
    /* The searches favour earlier columns, so these are put in an order that is not the file's. */
    int32_t *order;
    fsp_data ordered;
    FSP_TRY(ties_order_features(run, train, &order));
    FSP_TRY(take_features(run, train, order, train->features, &ordered));
    subset_cache cache = {.data = &ordered,
                          .runner = state->runner,
                          .most = given->k ? min_size(given->k, train->features) : train->features,
                          .budget = given->budget};
    FSP_TRY(cache_open(run, &cache, given->folds));
    FSP_TRY(searches[given->search](run, &cache));
    FSP_TRY(cache_check_best(run, &cache));
    FSP_TRY(store_best(run, &cache, order, state));
    return report(run, &cache, state);
}

const fsp_stage wrapper_stage = {
    .name = "wrapper",
    .summary = "Keep the features on which a pipeline cross-validates best: wrapper([knn])",
    .role = STAGE_SELECT,
    .needs = FSP_NEEDS_LABELS | FSP_NEEDS_CLASSIFIERS,
    .takes = TAKES_CATEGORIES,
    .takes_weights = true,
    .takes_members = true,
    .one_member = true,
    .tries_member = true,
    .params = &(const param_table){sizeof(wrapper_params), entries},
    .fit = fit,
    .validate = selection_validate,
    .apply = selection_apply,
};
