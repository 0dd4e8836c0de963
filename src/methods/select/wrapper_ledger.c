#include "methods/select/wrapper_ledger.h"

#include "base/parallel.h"
#include "base/random.h"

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

static size_t bucket_count(const ledger *book)
{
    return min_size(book->budget, MOST_BUCKETS);
}

fsp_status ledger_open(fsp_run *run, ledger *book, size_t folds)
{
    size_t spare;
    FSP_TRY(split_spare_groups(run, book->data, &spare));
    TRY_SCRATCH_ZEROS(run, book->buckets, bucket_count(book));
    split_rule rule = {SPLIT_KFOLD, (double)min_size(folds, max_size(spare, 2))};
    return split_plan_make(run, book->data, rule, 1, &book->plan);
}

fsp_status ledger_enter(fsp_run *run, ledger *book, const int32_t *features, size_t size,
                        const subset **entry)
{
    size_t bytes = size * sizeof *features;
    subset **bucket = &book->buckets[hash_bytes(features, bytes) % bucket_count(book)], *added;
    for (*entry = *bucket; *entry; *entry = (*entry)->same_bucket)
        if ((*entry)->size == size && memcmp((*entry)->features, features, bytes) == 0)
            return FSP_OK;
    if (book->entered == book->budget) {
        book->cut_short = true;
        return FSP_OK;
    }
    TRY_SCRATCH(run, added, 1);
    *added = (subset){.size = size, .earlier = book->newest, .same_bucket = *bucket};
    TRY_COPY(run, &run->scratch, added->features, features, size);
    *entry = *bucket = book->newest = added;
    return ++book->entered - book->scored == MOST_WAITING ? ledger_score(run, book) : FSP_OK;
}

/* Sums of the weights of test rows. */
typedef struct tally {
    double right, all;
    bool failed;
} tally;

static fsp_status try_fold(fsp_run *run, const ledger *book, const subset *set, size_t fold,
                           tally *result)
{
    fsp_data narrow =
        data_reshaped(book->data, (data_form){.features = set->size, .levels = book->data->levels});
    fsp_status status = data_gather_columns(run, book->data, set->features, &narrow);
    arena_move(&run->scratch, &narrow.memory);
    FSP_TRY(status);
    split_data parts;
    fsp_prediction *predictions;
    FSP_TRY(split_apply(run, &book->plan, fold, &narrow, &parts));
    TRY_SCRATCH(run, predictions, parts.test.rows);
    FSP_TRY(book->runner->predict(run, book->runner, &parts.train, &parts.test, predictions));
    for (size_t row = 0; row < parts.test.rows; row++) {
        double weight = parts.test.weights ? parts.test.weights[row] : 1;
        result->right += predictions[row].nearest == parts.test.labels[row] ? weight : 0;
        result->all += weight;
    }
    return FSP_OK;
}

typedef struct batch {
    const ledger *book;
    subset *sets[MOST_WAITING];
    tally *tallies; /* sets x folds */
} batch;

static fsp_status score_piece(fsp_run *run, void *shared, size_t piece, size_t end)
{
    (void)end;
    const batch *job = shared;
    size_t folds = job->book->plan.folds;
    tally result = {0};
    fsp_status status = try_fold(run, job->book, job->sets[piece / folds], piece % folds, &result);
    result.failed = status == FSP_ERROR_DATA;
    job->tallies[piece] = result;
    return result.failed ? FSP_OK : status;
}

static double pooled_accuracy(const tally *tallies, size_t folds)
{
    double right = 0, all = 0;
    for (size_t fold = 0; fold < folds; fold++) {
        if (tallies[fold].failed)
            return UNUSABLE;
        right += tallies[fold].right;
        all += tallies[fold].all;
    }
    return all > 0 ? right / all : 0;
}

fsp_status ledger_score(fsp_run *run, ledger *book)
{
    size_t count = book->entered - book->scored, folds = book->plan.folds;
    if (count == 0)
        return run_poll(run);
    arena mark = run->scratch;
    batch job = {.book = book};
    TRY_SCRATCH(run, job.tallies, count * folds);
    subset *waiting = book->newest;
    for (size_t i = count; i-- > 0; waiting = waiting->earlier)
        job.sets[i] = waiting;
    FSP_TRY(parallel_for(run, count * folds, 1, score_piece, &job));
    for (size_t i = 0; i < count; i++) {
        subset *set = job.sets[i];
        set->accuracy = pooled_accuracy(job.tallies + i * folds, folds);
        book->some_unusable |= set->accuracy == UNUSABLE;
        if (set->size <= book->most && subset_beats(set, book->best))
            book->best = set;
    }
    arena_rewind(&run->scratch, mark);
    book->scored = book->entered;
    return run_progress(run, (double)book->scored / (double)book->budget);
}

fsp_status ledger_check_best(fsp_run *run, const ledger *book)
{
    for (size_t fold = 0; book->best->accuracy == UNUSABLE && fold < book->plan.folds; fold++)
        FSP_TRY(run_locate(run, try_fold(run, book, book->best, fold, &(tally){0}),
                           "the pipeline in brackets fails on every subset tried"));
    return FSP_OK;
}
