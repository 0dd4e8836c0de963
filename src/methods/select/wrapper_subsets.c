#include "methods/select/wrapper_subsets.h"

#include "base/parallel.h"
#include "base/random.h"
#include "data/categories.h"

#include <math.h>
#include <string.h>

enum { MOST_BUCKETS = 1 << 16, MOST_WAITING = 256 };

bool subset_beats(const subset *one, const subset *other)
{
    return !other || one->merit > other->merit ||
           (one->merit == other->merit && one->size < other->size);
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
    FSP_TRY(metric_choose(run, run->metric, cache->data, &cache->metric));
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

static fsp_status try_fold(fsp_run *run, const subset_cache *cache, const subset *set, size_t fold,
                           metric_part *tallied)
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
    const fsp_data *test = &parts.test;
    double *scores = NULL;
    if (metrics[cache->metric].needs_scores)
        TRY_SCRATCH(run, scores, test->rows * test->classes);
    FSP_TRY(cache->runner->predict(run, cache->runner, &parts.train, test, predictions, scores));
    predicted_rows rows = {.rows = test->rows,
                           .classes = test->classes,
                           .truth = test->labels,
                           .weights = test->weights,
                           .predictions = predictions,
                           .scores = scores};
    return metrics[cache->metric].tally(run, &rows, tallied);
}

typedef struct batch {
    const subset_cache *cache;
    subset *sets[MOST_WAITING];
    size_t parts_per_fold;
    metric_part *parts; /* sets x folds x parts_per_fold */
    bool *failed;       /* sets x folds */
} batch;

static fsp_status score_piece(fsp_run *run, void *shared, size_t piece, size_t end)
{
    (void)end;
    const batch *job = shared;
    size_t folds = job->cache->plan.folds;
    fsp_status status = try_fold(run, job->cache, job->sets[piece / folds], piece % folds,
                                 job->parts + piece * job->parts_per_fold);
    job->failed[piece] = status == FSP_ERROR_DATA;
    return job->failed[piece] ? FSP_OK : status;
}

static fsp_status pool_folds(fsp_run *run, const batch *job, size_t place, double *merit)
{
    size_t folds = job->cache->plan.folds;
    *merit = UNUSABLE;
    if (memchr(job->failed + place * folds, true, folds))
        return FSP_OK;
    double pooled;
    FSP_TRY(metric_pool(run, job->parts + place * folds * job->parts_per_fold, folds,
                        job->parts_per_fold, &pooled, NULL));
    if (isnan(pooled))
        return metric_undefined(run, job->cache->metric);
    /* Rounded, so that subsets tie in whichever folds they make their mistakes. */
    *merit = rint(metric_gain(job->cache->metric, pooled, 0) * 1e12) / 1e12;
    return FSP_OK;
}

fsp_status cache_score(fsp_run *run, subset_cache *cache)
{
    size_t count = cache->entered - cache->scored, folds = cache->plan.folds;
    if (count == 0)
        return run_poll(run);
    arena mark = run->scratch;
    batch job = {.cache = cache,
                 .parts_per_fold = metric_parts(cache->metric, cache->data->classes)};
    TRY_SCRATCH_ZEROS(run, job.parts, count * folds * job.parts_per_fold);
    TRY_SCRATCH(run, job.failed, count * folds);
    subset *waiting = cache->newest;
    for (size_t i = count; i-- > 0; waiting = waiting->earlier)
        job.sets[i] = waiting;
    FSP_TRY(parallel_for(run, count * folds, 1, score_piece, &job));
    for (size_t i = 0; i < count; i++) {
        subset *set = job.sets[i];
        FSP_TRY(pool_folds(run, &job, i, &set->merit));
        cache->some_unusable |= set->merit == UNUSABLE;
        if (set->size <= cache->most && subset_beats(set, cache->best))
            cache->best = set;
    }
    arena_rewind(&run->scratch, mark);
    cache->scored = cache->entered;
    return run_progress(run, (double)cache->scored / (double)cache->budget);
}

fsp_status cache_check_best(fsp_run *run, const subset_cache *cache)
{
    metric_part *ignored;
    TRY_SCRATCH_ZEROS(run, ignored, metric_parts(cache->metric, cache->data->classes));
    for (size_t fold = 0; cache->best->merit == UNUSABLE && fold < cache->plan.folds; fold++)
        FSP_TRY(run_locate(run, try_fold(run, cache, cache->best, fold, ignored),
                           "the pipeline in brackets fails on every subset tried"));
    return FSP_OK;
}
