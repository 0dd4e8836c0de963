#include "methods/select/ties.h"

#include "base/random.h"
#include "data/categories.h"
#include "methods/select/separation.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

struct tie_key {
    float ratio, between; /* rounded, so that the way of summing does not decide */
    uint64_t hash;
    bool known, counted;
};

/* Gathering columns takes a pass over the rows, so after a few times all are done at once. */
enum { MOST_FETCHES = 4 };

static fsp_status tie_breaker_new(fsp_run *run, const fsp_data *data, size_t ranks,
                                  tie_breaker *ties)
{
    *ties = (tie_breaker){.data = data, .ranks = ranks};
    TRY_SCRATCH_ZEROS(run, ties->keys, data->features);
    TRY_SCRATCH_ZEROS(run, ties->tied_before, ranks);
    return FSP_OK;
}

fsp_status tie_breaker_for(fsp_run *run, const fsp_data *data, const stage_candidate *candidates,
                           size_t count, tie_breaker *ties)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t kept;
        FSP_TRY(selection_count(run, candidates[i].params, data->features, &kept));
        most = max_size(most, kept);
    }
    return tie_breaker_new(run, data, most, ties);
}

/* ---- Keys ---- */

static uint64_t bits_of(double value)
{
    uint64_t bits;
    value += 0.0; /* -0 + 0 is 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits ^ bits >> 32;
}

/* A sum over the rows, so that a sparse column has the hash of its dense form. */
static fsp_status hash_columns(fsp_run *run, const fsp_data *data, uint64_t **result)
{
    uint64_t *hashes, all_rows = 0;
    double *buffer;
    TRY_SCRATCH_ZEROS(run, hashes, data->features);
    TRY_SCRATCH(run, buffer, data_longest_row(data));
    for (size_t i = 0; i < data->rows; i++) {
        uint64_t factor = seed_mix(0, i) | 1;
        stored_row row = data_stored_row(data, i, buffer);
        all_rows += factor;
        for (size_t k = 0; !row.columns && k < row.count; k++)
            hashes[k] += factor * bits_of(row.values[k]);
        for (size_t k = 0; row.columns && k < row.count; k++)
            hashes[row.columns[k]] += factor * (bits_of(row.values[k]) -
                                                bits_of(data_fill(data, (size_t)row.columns[k])));
    }
    for (size_t j = 0; j < data->features; j++)
        hashes[j] += all_rows * bits_of(data_fill(data, j));
    *result = hashes;
    return FSP_OK;
}

static float rounded(double value)
{
    return value > FLT_MAX ? INFINITY : (float)value;
}

/* Column j of `part` is the feature features[j], or j without that list. */
static fsp_status store_keys(fsp_run *run, const fsp_data *part, const int32_t *features,
                             tie_key *keys)
{
    separation found;
    uint64_t *hashes;
    FSP_TRY(separation_of(run, part, &found));
    FSP_TRY(hash_columns(run, part, &hashes));
    for (size_t j = 0; j < part->features; j++) {
        tie_key *key = &keys[features ? (size_t)features[j] : j];
        *key = (tie_key){rounded(found.ratios[j]), rounded(found.between[j]), hashes[j], true,
                         key->counted};
    }
    return FSP_OK;
}

fsp_status take_features(fsp_run *run, const fsp_data *data, const int32_t *features, size_t count,
                         fsp_data *part)
{
    *part = data_reshaped(data, (data_form){.features = count, .levels = data->levels});
    FSP_TRY(categories_gather(run, &run->scratch, data->categories, features, count,
                              &part->categories));
    fsp_status status = data_gather_columns(run, data, features, part);
    arena_move(&run->scratch, &part->memory);
    return status;
}

static fsp_status fetch_keys(fsp_run *run, tie_breaker *ties, const int32_t *features, size_t count)
{
    const fsp_data *data = ties->data;
    size_t known = 0;
    while (known < count && ties->keys[features[known]].known)
        known++;
    if (known == count)
        return FSP_OK;
    arena mark = run->scratch;
    if (++ties->fetches > MOST_FETCHES || 4 * count > data->features) {
        FSP_TRY(store_keys(run, data, NULL, ties->keys));
    } else {
        fsp_data part;
        FSP_TRY(take_features(run, data, features, count, &part));
        FSP_TRY(store_keys(run, &part, features, ties->keys));
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* Negative if the first wins. */
static int compare_features(const tie_breaker *ties, size_t first, size_t second)
{
    const tie_key *a = &ties->keys[first], *b = &ties->keys[second];
    if (a->ratio != b->ratio)
        return a->ratio > b->ratio ? -1 : 1;
    if (a->between != b->between)
        return a->between > b->between ? -1 : 1;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    const char *const *names = ties->data->feature_names;
    int by_name = names ? strcmp(names[first], names[second]) : 0;
    return by_name ? by_name : (first > second) - (first < second);
}

static int compare_ranked(const void *left, const void *right, void *ties)
{
    return compare_features(ties, ((const ranked *)left)->index, ((const ranked *)right)->index);
}

/* ---- Settling ---- */

static void count_as_tied(tie_breaker *ties, size_t feature)
{
    ties->tied += !ties->keys[feature].counted;
    ties->keys[feature].counted = true;
}

static size_t end_of_tie(const ranked *ranking, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && ranking[end].score == ranking[first].score)
        end++;
    return end;
}

fsp_status ties_settle_ranking(fsp_run *run, tie_breaker *ties, ranked *ranking, size_t first,
                               size_t end)
{
    size_t features = ties->data->features, count = 0;
    int32_t *tied;
    TRY_SCRATCH(run, tied, features);
    for (size_t at = first, next; at < end; at = next) {
        next = end_of_tie(ranking, at, features);
        for (size_t rank = at; next - at > 1 && rank < next; rank++)
            tied[count++] = (int32_t)ranking[rank].index;
    }
    FSP_TRY(fetch_keys(run, ties, tied, count));
    for (size_t at = first, next; at < end; at = next) {
        next = end_of_tie(ranking, at, features);
        qsort_r(ranking + at, next - at, sizeof *ranking, compare_ranked, ties);
        bool matters = next - at > 1 && ranking[at].score != SCORE_OF_CONSTANT;
        for (size_t rank = at; matters && rank < next; rank++)
            count_as_tied(ties, ranking[rank].index);
        for (size_t rank = at; rank < min_size(next, end); rank++)
            ties->tied_before[rank] = ties->tied;
    }
    return FSP_OK;
}

fsp_status ties_settle_place(fsp_run *run, tie_breaker *ties, size_t rank, const int32_t *features,
                             size_t count, size_t *winner)
{
    *winner = 0;
    if (count > 1)
        FSP_TRY(fetch_keys(run, ties, features, count));
    for (size_t i = 0; count > 1 && i < count; i++) {
        count_as_tied(ties, (size_t)features[i]);
        if (i && compare_features(ties, (size_t)features[i], (size_t)features[*winner]) < 0)
            *winner = i;
    }
    ties->tied_before[rank] = ties->tied;
    return FSP_OK;
}

fsp_status ties_order_features(fsp_run *run, const fsp_data *data, int32_t **features)
{
    tie_breaker ties;
    ranked *order;
    FSP_TRY(tie_breaker_new(run, data, data->features, &ties));
    TRY_SCRATCH(run, order, data->features);
    TRY_SCRATCH(run, *features, data->features);
    for (size_t j = 0; j < data->features; j++)
        order[j] = (ranked){j, 0};
    FSP_TRY(ties_settle_ranking(run, &ties, order, 0, data->features));
    for (size_t j = 0; j < data->features; j++)
        (*features)[j] = (int32_t)order[j].index;
    return FSP_OK;
}

fsp_status ties_keep(fsp_run *run, const tie_breaker *ties, const stage_candidate *candidates,
                     size_t count, const ranked *ranking)
{
    FSP_TRY(selection_keep(run, candidates, count, ranking));
    for (size_t i = 0; i < count; i++) {
        size_t tied = ties->tied_before[state_find(candidates[i].state, "indices")->rows - 1];
        if (tied)
            FSP_TRY(state_add_diagnostic(run, candidates[i].state, "tied", (double)tied));
    }
    return FSP_OK;
}
