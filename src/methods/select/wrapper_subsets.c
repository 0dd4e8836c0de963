#include "methods/select/wrapper_subsets.h"

#include "base/parallel.h"
#include "base/random.h"
#include "data/categories.h"

#include <string.h>

enum { MOST_BUCKETS = 1 << 16, MOST_WAITING = 256 };

bool subset_beats(const subset *one, const subset *other)
{
    return !other || one->accuracy > other->accuracy ||
           (one->accuracy == other->accuracy && one->size < other->size);
}

static size_t place_of(const int32_t *features, size_t size, int32_t feature)
{
    size_t place = 0;
    while (place < size && features[place] < feature)
        place++;
    return place;
}

bool subset_has(const subset *set, int32_t feature)
{
    size_t place = place_of(set->features, set->size, feature);
    return place < set->size && set->features[place] == feature;
}

size_t features_toggle(int32_t *features, size_t size, int32_t feature)
{
    size_t place = place_of(features, size, feature), later = size - place;
    if (later && features[place] == feature) {
        memmove(features + place, features + place + 1, (later - 1) * sizeof *features);
        return size - 1;
    }
    memmove(features + place + 1, features + place, later * sizeof *features);
    features[place] = feature;
    return size + 1;
}

static size_t bucket_count(const subset_cache *cache)
{
    return min_size(cache->budget, MOST_BUCKETS);
}

fsp_status cache_open(fsp_run *run, subset_cache *cache, size_t folds)
{
    size_t spare;
    FSP_TRY(split_spare_groups(run, cache->data, &spare));
    TRY_SCRATCH_ZEROS(run, cache->buckets, bucket_count(cache));
    split_rule rule = {SPLIT_KFOLD, (double)min_size(folds, max_size(spare, 2))};
    return split_plan_make(run, cache->data, rule, 1, &cache->plan);
}

fsp_status cache_enter(fsp_run *run, subset_cache *cache, const int32_t *features, size_t size,
                       const subset **entry)
{
    size_t bytes = size * sizeof *features;
    subset **bucket = &cache->buckets[hash_bytes(features, bytes) % bucket_count(cache)], *added;
    for (*entry = *bucket; *entry; *entry = (*entry)->same_bucket)
        if ((*entry)->size == size && memcmp((*entry)->features, features, bytes) == 0)
            return FSP_OK;
    if (cache->entered == cache->budget) {
        cache->cut_short = true;
        return FSP_OK;
    }
    TRY_SCRATCH(run, added, 1);
    *added = (subset){.size = size, .earlier = cache->newest, .same_bucket = *bucket};
    TRY_COPY(run, &run->scratch, added->features, features, size);
    *entry = *bucket = cache->newest = added;
    return ++cache->entered - cache->scored == MOST_WAITING ? cache_score(run, cache) : FSP_OK;
}

/* Sums of the weights of test rows. */
typedef struct fold_result {
    double right, all;
    bool failed;
} fold_result;

static fsp_status try_fold(fsp_run *run, const subset_cache *cache, const subset *set, size_t fold,
                           fold_result *result)
{
    fsp_data narrow = data_reshaped(
        cache->data, (data_form){.features = set->size, .levels = cache->data->levels});
    FSP_TRY(categories_gather(run, &run->scratch, cache->data->categories, set->features, set->size,
                              &narrow.categories));
    fsp_status status = data_gather_columns(run, cache->data, set->features, &narrow);
    arena_move(&run->scratch, &narrow.memory);
    FSP_TRY(status);
    split_data parts;
    fsp_prediction *predictions;
    FSP_TRY(split_apply(run, &cache->plan, fold, &narrow, &parts));
    TRY_SCRATCH(run, predictions, parts.test.rows);
    FSP_TRY(cache->runner->predict(run, cache->runner, &parts.train, &parts.test, predictions));
    for (size_t row = 0; row < parts.test.rows; row++) {
        double weight = parts.test.weights ? parts.test.weights[row] : 1;
        result->right += predictions[row].nearest == parts.test.labels[row] ? weight : 0;
        result->all += weight;
    }
    return FSP_OK;
}

typedef struct batch {
    const subset_cache *cache;
    subset *sets[MOST_WAITING];
    fold_result *results; /* sets x folds */
} batch;

static fsp_status score_piece(fsp_run *run, void *shared, size_t piece, size_t end)
{
    (void)end;
    const batch *job = shared;
    size_t folds = job->cache->plan.folds;
    fold_result result = {0};
    fsp_status status = try_fold(run, job->cache, job->sets[piece / folds], piece % folds, &result);
    result.failed = status == FSP_ERROR_DATA;
    job->results[piece] = result;
    return result.failed ? FSP_OK : status;
}

static double pooled_accuracy(const fold_result *results, size_t folds)
{
    double right = 0, all = 0;
    for (size_t fold = 0; fold < folds; fold++) {
        if (results[fold].failed)
            return UNUSABLE;
        right += results[fold].right;
        all += results[fold].all;
    }
    return all > 0 ? right / all : 0;
}

fsp_status cache_score(fsp_run *run, subset_cache *cache)
{
    size_t count = cache->entered - cache->scored, folds = cache->plan.folds;
    if (count == 0)
        return run_poll(run);
    arena mark = run->scratch;
    batch job = {.cache = cache};
    TRY_SCRATCH(run, job.results, count * folds);
    subset *waiting = cache->newest;
    for (size_t i = count; i-- > 0; waiting = waiting->earlier)
        job.sets[i] = waiting;
    FSP_TRY(parallel_for(run, count * folds, 1, score_piece, &job));
    for (size_t i = 0; i < count; i++) {
        subset *set = job.sets[i];
        set->accuracy = pooled_accuracy(job.results + i * folds, folds);
        cache->some_unusable |= set->accuracy == UNUSABLE;
        if (set->size <= cache->most && subset_beats(set, cache->best))
            cache->best = set;
    }
    arena_rewind(&run->scratch, mark);
    cache->scored = cache->entered;
    return run_progress(run, (double)cache->scored / (double)cache->budget);
}

fsp_status cache_check_best(fsp_run *run, const subset_cache *cache)
{
    for (size_t fold = 0; cache->best->accuracy == UNUSABLE && fold < cache->plan.folds; fold++)
        FSP_TRY(run_locate(run, try_fold(run, cache, cache->best, fold, &(fold_result){0}),
                           "the pipeline in brackets fails on every subset tried"));
    return FSP_OK;
}
