/* k nearest neighbours. A class scores its share of the k votes, which are equal or in inverse
 * proportion to distance, times the voter's sample weight. A tie goes to the tied class with the
 * nearest member. Rows of weight 0 are not kept.
 *
 * One vote would always be unanimous, so with k = 1 the winner scores other / (own + other), from
 * the distances to its own nearest member and to the nearest of any other class. The next few
 * classes share the rest in inverse proportion to their distances.
 *
 * Weights therefore need k above 1. The neighbours are exact. A model that predicts more than
 * once keeps a copy of its rows for searching, of 1 or 2 bytes a value, in memory but not in its
 * file. */
#include "base/sort.h"
#include "methods/classify/training_set.h"
#include "neighbours/neighbours.h"
#include "pipeline/interface/stage.h"

#include <string.h>

enum { RANKED_CLASSES = 5 };

typedef enum vote_rule { VOTE_MAJORITY, VOTE_DISTANCE } vote_rule;

typedef struct knn_params {
    size_t k;
    vote_rule vote;
    metric metric;
} knn_params;

static const param entries[] = {
    {PARAM(knn_params, k, PARAM_COUNT), .default_text = "1", .min = 1,
     .help = "Number of neighbours that vote"},
    {PARAM(knn_params, vote, PARAM_CHOICE), .default_text = "majority",
     .choices = (const char *const[]){"majority", "distance", NULL},
     .help = "Equal votes, or votes weighted by inverse distance"},
    {PARAM(knn_params, metric, PARAM_CHOICE), .default_text = "euclidean",
     .choices = (const char *const[]){"euclidean", "cosine", NULL},
     .help = "Straight-line distance, or 1 minus the cosine of the angle"},
    {0},
};

static fsp_status store_weighted(fsp_run *run, const fsp_data *train, fsp_state *state)
{
    size_t *rows, count = 0;
    TRY_SCRATCH(run, rows, train->rows);
    for (size_t i = 0; i < train->rows; i++)
        if (train->weights[i] > 0)
            rows[count++] = i;
    if (!count)
        return run_fail(run, FSP_ERROR_DATA, "every sample has weight zero");
    fsp_data voters = data_slice(train, 0, train->rows);
    if (count < train->rows)
        FSP_TRY(data_take_rows(run, train, rows, count, &voters));
    FSP_TRY(training_set_store(run, &voters, state));
    return state_add_copy(
        run, state, (state_array){"weights", ARRAY_REALS, 1, count, 1, (void *)voters.weights});
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    const fsp_state *first = candidates[0].state;
    FSP_TRY(
        (train->weights ? store_weighted : training_set_store)(run, train, candidates[0].state));
    for (size_t i = 0; i < count; i++) {
        const knn_params *params = candidates[i].params;
        fsp_state *state = candidates[i].state;
        /* Candidates are freed together, so the first one's arrays serve them all. */
        memmove(state->arrays, first->arrays, sizeof state->arrays);
        state->array_count = first->array_count;
        if (params->k > train->rows)
            FSP_TRY(state_note(run, state,
                               "k=%zu is more than the training samples, so all of them vote",
                               params->k));
        if (params->k == 1 && count == 1 && train->weights)
            FSP_TRY(
                state_note(run, state, "weights cannot change the vote of one neighbour; raise k"));
    }
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(training_set_validate(run, state));
    neighbour_cache *cache;
    FSP_TRY(neighbour_cache_new(run, &state->memory, &cache));
    state->cache = cache;
    if (!state_find(state, "weights"))
        return FSP_OK;
    size_t rows = state_find(state, "labels")->rows;
    FSP_TRY(state_expect(run, state, "weights", ARRAY_REALS, rows, 1, NULL));
    value_range weights = range_of(state_values(state, "weights"), rows);
    return weights.low > 0 && isfinite(weights.high * (double)rows)
               ? FSP_OK
               : run_fail(run, FSP_ERROR_DATA, "its weights are not positive, or are too large");
}

/* Weights are relative to the nearest voter's, so voters at distance 0 take everything. */
static void share_out(double amount, vote_rule rule, const neighbour *voters, size_t count,
                      const fsp_data *known, const double *weights, double *scores)
{
    double total = 0, nearest = voters[0].distance;
    for (size_t i = 0; i < count; i++) {
        bool equal = rule == VOTE_MAJORITY || voters[i].distance == nearest;
        double weight = equal ? 1 : nearest / voters[i].distance;
        weight *= weights ? weights[voters[i].row] : 1;
        scores[known->labels[voters[i].row]] += weight;
        total += weight;
    }
    for (size_t label = 0; label < known->classes; label++)
        scores[label] = amount * scores[label] / total;
}

static void score_by_margin(neighbour_list classes, const fsp_data *known, double *scores)
{
    double rest = 0;
    if (classes.count > 1) {
        double own = classes.items[0].distance, other = classes.items[1].distance;
        rest = other > 0 ? own / (own + other) : 0.5;
        share_out(rest, VOTE_DISTANCE, classes.items + 1, classes.count - 1, known, NULL, scores);
    }
    scores[known->labels[classes.items[0].row]] = 1 - rest;
}

/* The first largest score is the prediction, so the winner of a tie gets the next larger number. */
static void break_tie(neighbour_list voters, const int32_t *labels, double *scores)
{
    double *best = &scores[labels[voters.items[0].row]];
    bool tied = false;
    for (size_t i = 1; i < voters.count; i++) {
        double *score = &scores[labels[voters.items[i].row]];
        if (*score > *best) {
            best = score;
            tied = false;
        }
        tied |= score != best && *score == *best;
    }
    if (tied)
        *best = nextafter(*best, 1);
}

typedef struct election {
    const stage_candidate *candidates;
    size_t count;
    const neighbour_query *query;
    const double *weights; /* of the known rows, or NULL */
    double **scores;       /* by candidate */
    bool by_margin;        /* for k = 1; not if only the winner is wanted */
} election;

static void count_votes(void *user, size_t probe, const neighbourhood *nearest)
{
    const election *job = user;
    const fsp_data *known = job->query->known;
    for (size_t i = 0; i < job->count; i++) {
        const knn_params *params = job->candidates[i].params;
        if (params->metric != job->query->metric)
            continue;
        double *scores = job->scores[i] + probe * known->classes;
        memset(scores, 0, known->classes * sizeof *scores);
        neighbour_list voters = nearest->classes;
        if (params->k == 1 && job->by_margin) {
            score_by_margin(voters, known, scores);
        } else {
            voters = (neighbour_list){nearest->rows.items, min_size(params->k, known->rows)};
            share_out(1, params->vote, voters.items, voters.count, known, job->weights, scores);
        }
        break_tie(voters, known->labels, scores);
    }
}

/* One search serves every candidate that uses the query's metric. */
static fsp_status search_for_all(fsp_run *run, election job, neighbour_query query)
{
    for (size_t i = 0; i < job.count; i++) {
        const knn_params *params = job.candidates[i].params;
        if (params->metric != query.metric)
            continue;
        if (params->k == 1 && job.by_margin)
            query.classes = RANKED_CLASSES;
        else
            query.rows = max_size(query.rows, params->k);
    }
    job.query = &query;
    query.found = count_votes;
    query.user = &job;
    return query.rows || query.classes ? find_neighbours(run, &query) : FSP_OK;
}

static fsp_status apply_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                             const fsp_data *input, fsp_data *outputs)
{
    election job = {.candidates = candidates, .count = count};
    job.by_margin = !outputs[0].destination.winner_only;
    job.weights = state_values(candidates[0].state, "weights");
    TRY_SCRATCH(run, job.scores, count);
    for (size_t i = 0; i < count; i++)
        FSP_TRY(data_add_reals(run, &outputs[i], &job.scores[i]));
    fsp_data known;
    FSP_TRY(training_set_of(run, candidates[0].state, &known));
    neighbour_query query = {.known = &known, .probes = input, .cache = candidates[0].state->cache};
    for (query.metric = METRIC_EUCLIDEAN; query.metric <= METRIC_COSINE; query.metric++)
        FSP_TRY(search_for_all(run, job, query));
    return FSP_OK;
}

const fsp_stage knn_stage = {
    .name = "knn",
    .summary = "Classify by a vote of the nearest training samples",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .params = &(const param_table){sizeof(knn_params), entries},
    .fit_many = fit_many,
    .validate = validate,
    .apply_many = apply_many,
};
