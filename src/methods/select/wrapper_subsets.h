/* The subsets of features that a search has met. Each is cross-validated once, on the same folds.
 */
#pragma once

#include "data/split.h"
#include "metrics/metrics.h"
#include "pipeline/interface/state.h"

/* The merit of a subset on which the pipeline cannot be fitted. It is below any other. */
#define UNUSABLE (-1000.0)

typedef struct subset {
    const int32_t *features; /* rising */
    size_t size;
    double merit; /* the metric, negated if it is a loss; known after cache_score */
    struct subset *earlier, *same_bucket;
} subset;

typedef struct subset_cache {
    const fsp_data *data;
    const stage_runner *runner;
    size_t most, budget; /* features in the result, and subsets */

    metric_id metric;
    split_plan plan;
    subset **buckets, *newest;
    size_t entered, scored;
    /* Among those with at most `most` features. Ties go to the smaller, then to the earlier. */
    const subset *best;
    bool cut_short, some_unusable;
} subset_cache;

/* Completes a cache whose first four members are set. It grows in scratch. */
FSP_MUST_USE fsp_status cache_open(fsp_run *run, subset_cache *cache, size_t folds);
/* Finds or adds a subset. If it is new and the budget is spent, `entry` is NULL. */
FSP_MUST_USE fsp_status cache_enter(fsp_run *run, subset_cache *cache, const int32_t *features,
                                    size_t size, const subset **entry);
/* Scores what has been entered since the last call, on all threads. */
FSP_MUST_USE fsp_status cache_score(fsp_run *run, subset_cache *cache);
/* If even the best subset is unusable, fails with the pipeline's own reason. */
FSP_MUST_USE fsp_status cache_check_best(fsp_run *run, const subset_cache *cache);

/* Better, or as good and smaller. Anything beats NULL. */
bool subset_beats(const subset *one, const subset *other);
bool subset_has(const subset *set, int32_t feature);
/* Adds the feature to a rising list, or removes it if it is there. Returns the new size. */
size_t features_toggle(int32_t *features, size_t size, int32_t feature);
