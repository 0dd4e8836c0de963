/* The searches without chance. The greedy ones add or remove, in each round, the feature that
 * leaves the best subset, even if it is worse than the last. */
#include "methods/select/wrapper_search.h"

#include <math.h>
#include <string.h>

/* Rounds without a better subset that end a forward search with no limit on its size. */
enum { PATIENCE = 5 };

static fsp_status check_budget(fsp_run *run, const subset_cache *cache, const char *work,
                               double needed)
{
    if (needed <= (double)cache->budget)
        return FSP_OK;
    return run_fail(
        run, FSP_ERROR_DATA,
        "%s of %zu features needs %s%.15g subsets, but the budget is %zu; raise budget, "
        "choose another search, or put a selector such as jmi(k=20) first",
        work, cache->data->features, needed < 1e15 ? "" : "at least ", fmin(needed, 1e15),
        cache->budget);
}

/* Moves to the best subset with one feature more, or one fewer; to NULL if the budget is spent. */
static fsp_status take_round(fsp_run *run, subset_cache *cache, bool adding, const subset **current)
{
    const subset *from = *current, **options;
    size_t count = 0;
    int32_t *features;
    TRY_SCRATCH(run, features, from->size + 1);
    TRY_SCRATCH(run, options, adding ? cache->data->features : from->size);
    for (int32_t j = 0; j < (int32_t)cache->data->features && !cache->cut_short; j++) {
        if (subset_has(from, j) == adding)
            continue;
        memcpy(features, from->features, from->size * sizeof *features);
        FSP_TRY(cache_enter(run, cache, features, features_toggle(features, from->size, j),
                            &options[count++]));
    }
    FSP_TRY(cache_score(run, cache));
    *current = NULL;
    for (size_t i = 0; i < count && !cache->cut_short; i++)
        if (subset_beats(options[i], *current))
            *current = options[i];
    return FSP_OK;
}

fsp_status search_forward(fsp_run *run, subset_cache *cache)
{
    size_t all = cache->data->features;
    FSP_TRY(check_budget(run, cache, "the first round of a forward search", (double)all));
    const subset none = {.features = (const int32_t[]){0}}, *current = &none;
    while (current && current->size < cache->most) {
        if (cache->most == all && cache->best && cache->best->merit != UNUSABLE &&
            current->size == cache->best->size + PATIENCE)
            break;
        FSP_TRY(take_round(run, cache, true, &current));
    }
    return FSP_OK;
}

static fsp_status first_features(fsp_run *run, size_t count, int32_t **features)
{
    TRY_SCRATCH(run, *features, count);
    for (size_t j = 0; j < count; j++)
        (*features)[j] = (int32_t)j;
    return FSP_OK;
}

fsp_status search_backward(fsp_run *run, subset_cache *cache)
{
    size_t all = cache->data->features;
    double needed = 1;
    for (size_t size = all; size > 1 && (size == all || size > cache->most); size--)
        needed += (double)size;
    FSP_TRY(check_budget(run, cache,
                         cache->most < all ? "reaching k by a backward search"
                                           : "the first round of a backward search",
                         needed));
    int32_t *features;
    const subset *current;
    FSP_TRY(first_features(run, all, &features));
    FSP_TRY(cache_enter(run, cache, features, all, &current));
    while (current && current->size > 1)
        FSP_TRY(take_round(run, cache, false, &current));
    return cache_score(run, cache);
}

/* In the order of a dictionary. False after the last. */
static bool next_combination(int32_t *features, size_t size, size_t all)
{
    size_t place = size;
    while (place > 0 && (size_t)features[place - 1] == all - size + place - 1)
        place--;
    if (place == 0)
        return false;
    for (features[place - 1]++; place < size; place++)
        features[place] = features[place - 1] + 1;
    return true;
}

fsp_status search_exhaustive(fsp_run *run, subset_cache *cache)
{
    size_t all = cache->data->features;
    double needed = 0, of_size = 1;
    for (size_t size = 1; size <= cache->most; size++) {
        of_size = of_size * (double)(all - size + 1) / (double)size;
        needed += of_size;
    }
    FSP_TRY(check_budget(run, cache, "an exhaustive search", needed));
    for (size_t size = 1; size <= cache->most; size++) {
        int32_t *features;
        const subset *entry;
        FSP_TRY(first_features(run, size, &features));
        do
            FSP_TRY(cache_enter(run, cache, features, size, &entry));
        while (next_combination(features, size, all));
    }
    return cache_score(run, cache);
}
