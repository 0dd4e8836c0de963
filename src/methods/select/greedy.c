/* Every candidate keeps a running total of its terms, so a round counts against the last pick only.
 * Where the score is a minimum it can only fall, and a block of candidates that are all behind the
 * round's leader is left to catch up in a later round (Fleuret, 2004). */
#include "methods/select/greedy.h"

#include "base/parallel.h"
#include "methods/select/entropy.h"

#include <stdatomic.h>

typedef struct feature_measures {
    int64_t entropy, with_class;
} feature_measures;

typedef struct earlier_pick {
    partition parts;
    feature_measures measures;
} earlier_pick;

typedef struct block_scores {
    double totals[MOST_BLOCK_COLUMNS];
    uint64_t open;    /* a bit for each column that may still be picked */
    size_t counted;   /* picks that the totals include */
    uint64_t leaders; /* a bit for each column with the best score */
} block_scores;

typedef struct selector {
    const criterion *method;
    code_blocks blocks;
    partition by_class;
    int64_t class_entropy;
    feature_measures *measures; /* by place, as is the relevance */
    double *relevance;

    int32_t *features; /* by place */
    block_scores *scores;
    double *leading_scores; /* by block; upper bounds for those that lag */
    earlier_pick *earlier;  /* all if blocks may lag, or else the last */
    size_t picked;
    ranked *visits; /* the order of the blocks in this round, or NULL for their own */
    _Atomic double to_beat;
    int32_t *tied_places, *tied_features; /* room for a round's leaders */
} selector;

static bool takes_least(const criterion *method)
{
    return method->rule == LEAST_TERM || method->rule == LEAST_OF_RELEVANCE_AND_TERMS;
}

/* Sparse codes never lag: a pick costs little, and keeping each would take more than the data. */
static bool is_lazy(const selector *work)
{
    return takes_least(work->method) && !data_is_sparse(work->blocks.source);
}

static size_t block_grain(const selector *work)
{
    const fsp_data *codes = work->blocks.source;
    size_t rows = data_is_sparse(codes) ? codes->classes : codes->rows;
    return grain_for(rows * work->blocks.width / 2 + 1000);
}

static fsp_status measure_blocks(fsp_run *run, void *shared, size_t begin, size_t end)
{
    selector *work = shared;
    uint32_t *counters;
    FSP_TRY(entropy_counters(run, &work->blocks, &counters));
    for (size_t block = begin; block < end; block++) {
        int64_t x[MOST_BLOCK_COLUMNS], xy[MOST_BLOCK_COLUMNS];
        entropies_in_block(&work->blocks, block, &work->by_class, false, counters, x);
        entropies_in_block(&work->blocks, block, &work->by_class, true, counters, xy);
        for (size_t j = 0, feature = block * work->blocks.width; j < work->blocks.width;
             j++, feature++) {
            double information = fmax(0, (double)(x[j] + work->class_entropy - xy[j]));
            work->measures[feature] = (feature_measures){x[j], xy[j]};
            work->relevance[feature] =
                x[j] ? in_nats(&work->blocks, information) : SCORE_OF_CONSTANT;
        }
    }
    return run_poll(run);
}

static fsp_status measure_features(fsp_run *run, const fsp_data *codes, selector *work)
{
    FSP_TRY(code_blocks_make(run, codes, &work->blocks));
    FSP_TRY(code_blocks_fill(run, &work->blocks, NULL));
    FSP_TRY(partition_by(run, &work->blocks, NO_PLACE, &work->by_class));
    work->class_entropy = entropy_with_class(&work->blocks, &work->by_class);
    TRY_SCRATCH(run, work->measures, work->blocks.count * work->blocks.width);
    TRY_SCRATCH(run, work->relevance, work->blocks.count * work->blocks.width);
    return parallel_for(run, work->blocks.count, block_grain(work), measure_blocks, work);
}

/* Lazy blocks hold features of like relevance, which lag together. So do sparse ones, where such
 * features have like cells, and the processor foresees their branches. */
static bool places_by_relevance(const selector *work)
{
    return is_lazy(work) || data_is_sparse(work->blocks.source);
}

static fsp_status sort_measures(fsp_run *run, selector *work, const ranked *by_relevance)
{
    const feature_measures *by_feature = work->measures;
    TRY_SCRATCH(run, work->measures, work->blocks.source->features);
    for (size_t place = 0; place < work->blocks.source->features; place++) {
        work->measures[place] = by_feature[by_relevance[place].index];
        work->relevance[place] = by_relevance[place].score;
    }
    return FSP_OK;
}

static fsp_status place_candidates(fsp_run *run, selector *work, const ranked *by_relevance)
{
    size_t features = work->blocks.source->features;
    bool sorted = places_by_relevance(work);
    if (sorted)
        FSP_TRY(sort_measures(run, work, by_relevance));
    TRY_SCRATCH(run, work->features, features);
    TRY_SCRATCH_ZEROS(run, work->scores, work->blocks.count);
    TRY_SCRATCH(run, work->leading_scores, work->blocks.count);
    for (size_t block = 0; block < work->blocks.count; block++)
        work->leading_scores[block] = INFINITY;
    for (size_t place = 0; place < features; place++) {
        int32_t feature = (int32_t)(sorted ? by_relevance[place].index : place);
        block_scores *scores = &work->scores[place / work->blocks.width];
        work->features[place] = feature;
        scores->totals[place % work->blocks.width] = takes_least(work->method) ? INFINITY : 0;
        scores->open |= (uint64_t)(work->measures[place].entropy > 0) << place % work->blocks.width;
    }
    return sorted ? code_blocks_fill(run, &work->blocks, work->features) : FSP_OK;
}

static double score_of(const selector *work, size_t block, size_t column)
{
    const block_scores *scores = &work->scores[block];
    double total = scores->totals[column];
    double relevance = work->relevance[block * work->blocks.width + column];
    if (!work->method->is_ratio)
        total = in_nats(&work->blocks, total);
    switch (work->method->rule) {
    case LEAST_OF_RELEVANCE_AND_TERMS:
        return relevance < total ? relevance : total;
    case RELEVANCE_LESS_SUM:
        return relevance - total;
    case RELEVANCE_LESS_MEAN:
        return relevance - total / (double)scores->counted;
    default:
        return total;
    }
}

static void find_block_leaders(selector *work, size_t block)
{
    block_scores *scores = &work->scores[block];
    double best = -INFINITY;
    for (uint64_t open = scores->open; open; open &= open - 1) {
        size_t column = (size_t)__builtin_ctzll(open);
        double score = score_of(work, block, column);
        if (score >= best) {
            scores->leaders = (score == best ? scores->leaders : 0) | UINT64_C(1) << column;
            best = score;
        }
    }
    work->leading_scores[block] = best;
}

static void count_next_pick(selector *work, size_t block, uint32_t *counters)
{
    block_scores *scores = &work->scores[block];
    const earlier_pick *pick = &work->earlier[is_lazy(work) ? scores->counted : 0];
    scores->counted++;
    int64_t xs[MOST_BLOCK_COLUMNS], xsy[MOST_BLOCK_COLUMNS] = {0};
    if (!work->method->ignores_class)
        entropies_in_block(&work->blocks, block, &pick->parts, true, counters, xsy);
    entropies_in_block(&work->blocks, block, &pick->parts, false, counters, xs);

    entropies h = {
        .s = pick->measures.entropy, .y = work->class_entropy, .sy = pick->measures.with_class};
    for (uint64_t open = scores->open; open; open &= open - 1) {
        size_t j = (size_t)__builtin_ctzll(open);
        feature_measures own = work->measures[block * work->blocks.width + j];
        h.x = own.entropy;
        h.xy = own.with_class;
        h.xs = xs[j];
        h.xsy = xsy[j];
        double term = work->method->term(&h), *total = &scores->totals[j];
        *total = !takes_least(work->method) ? *total + term : term < *total ? term : *total;
    }
}

static void raise_score_to_beat(selector *work, double score)
{
    double known = atomic_load(&work->to_beat);
    while (score > known && !atomic_compare_exchange_weak(&work->to_beat, &known, score)) {
    }
}

/* Which blocks lag depends on the threads' timing, but the round's winner does not. */
static fsp_status update_blocks(fsp_run *run, void *shared, size_t begin, size_t end)
{
    selector *work = shared;
    uint32_t *counters;
    FSP_TRY(entropy_counters(run, &work->blocks, &counters));
    for (size_t visit = begin; visit < end; visit++) {
        size_t block = work->visits ? (size_t)work->visits[visit].index : visit;
        const block_scores *scores = &work->scores[block];
        while (scores->open && scores->counted < work->picked &&
               work->leading_scores[block] >= atomic_load(&work->to_beat)) {
            count_next_pick(work, block, counters);
            find_block_leaders(work, block);
        }
        if (!scores->open)
            work->leading_scores[block] = -INFINITY;
        if (is_lazy(work))
            raise_score_to_beat(work, work->leading_scores[block]);
    }
    return run_poll(run);
}

/* Takes the feature at `place` out of the candidates, and brings the scores up to date with it. */
static fsp_status update_after_pick(fsp_run *run, selector *work, size_t place)
{
    bool lazy = is_lazy(work);
    arena mark = run->scratch;
    earlier_pick *pick = &work->earlier[lazy ? work->picked : 0];
    work->picked++;
    pick->measures = work->measures[place];
    work->scores[place / work->blocks.width].open &= ~(UINT64_C(1) << place % work->blocks.width);
    FSP_TRY(partition_by(run, &work->blocks, place, &pick->parts));
    if (lazy) {
        mark = run->scratch; /* blocks that lag will need the partition */
        FSP_TRY(rank_by_score(run, work->leading_scores, work->blocks.count, &work->visits));
    }
    atomic_store(&work->to_beat, -INFINITY);
    FSP_TRY(parallel_for(run, work->blocks.count, block_grain(work), update_blocks, work));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* A block that lags is behind the best score, so it holds none of the leaders. */
static fsp_status find_best_place(fsp_run *run, const selector *work, tie_breaker *ties,
                                  size_t rank, size_t *place)
{
    double best = range_of(work->leading_scores, work->blocks.count).high;
    size_t count = 0, winner;
    for (size_t block = 0; block < work->blocks.count; block++) {
        uint64_t leaders = work->leading_scores[block] == best ? work->scores[block].leaders : 0;
        for (; leaders; leaders &= leaders - 1) {
            size_t at = block * work->blocks.width + (size_t)__builtin_ctzll(leaders);
            work->tied_places[count] = (int32_t)at;
            work->tied_features[count++] = work->features[at];
        }
    }
    FSP_TRY(ties_settle_place(run, ties, rank, work->tied_features, count, &winner));
    *place = (size_t)work->tied_places[winner];
    return FSP_OK;
}

fsp_status select_greedily(fsp_run *run, const criterion *method, const fsp_data *codes,
                           tie_breaker *ties, ranked **picks)
{
    selector work = {.method = method};
    FSP_TRY(measure_features(run, codes, &work));
    /* This ranking already has the first pick and the constant columns where they belong. */
    FSP_TRY(rank_by_score(run, work.relevance, codes->features, picks));
    ranked *ranking = *picks;
    size_t count = ties->ranks, rank = 1;
    FSP_TRY(ties_settle_ranking(run, ties, ranking, 0, method->term ? 1 : count));
    if (!method->term)
        return FSP_OK;

    FSP_TRY(place_candidates(run, &work, ranking));
    TRY_SCRATCH(run, work.tied_places, codes->features);
    TRY_SCRATCH(run, work.tied_features, codes->features);
    TRY_SCRATCH(run, work.earlier, is_lazy(&work) ? count : 1);
    size_t place = places_by_relevance(&work) ? 0 : (size_t)ranking[0].index;
    for (; rank < count && ranking[rank].score != SCORE_OF_CONSTANT; rank++) {
        FSP_TRY(update_after_pick(run, &work, place));
        FSP_TRY(find_best_place(run, &work, ties, rank, &place));
        ranking[rank] =
            (ranked){work.features[place], work.leading_scores[place / work.blocks.width]};
        FSP_TRY(run_progress(run, (double)rank / (double)count));
    }
    return ties_settle_ranking(run, ties, ranking, rank, count);
}
