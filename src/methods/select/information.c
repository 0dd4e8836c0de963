/* Selection by mutual information, in nats (Brown, Pocock, Zhao and Lujan, 2012). For a candidate X
 * and the class Y, with S running over the features picked so far:
 *
 *   mi     I(X;Y)
 *   jmi    sum I(X,S;Y)
 *   jmim   min I(X,S;Y)
 *   disr   sum I(X,S;Y) / H(X,S,Y)
 *   cmim   min of I(X;Y) and every I(X;Y|S)
 *   mrmr   I(X;Y) - mean I(X;S)
 *   cife   I(X;Y) - sum (I(X;S) - I(X;S|Y))
 *   icap   I(X;Y) - sum max(0, I(X;S) - I(X;S|Y))
 *
 * The first pick has the highest I(X;Y). The scores are praznik's, except that cmim goes on to
 * `k` once they reach 0. Entropies are summed in fixed point, so no pick depends on the threads
 * or the processor. On dense data, k picks take O(k n d) time.
 *
 * Input that does not come from `discretize` is scored in bins of equal frequency, and the
 * output keeps the original values. The default bins are few, because noise looks informative in
 * thin cells. */
#include "methods/prepare/bins.h"
#include "methods/select/entropy.h"
#include "methods/select/greedy.h"

enum { MOST_DEFAULT_BINS = 16 };

typedef struct information_params {
    selection_size size;
    size_t bins;
} information_params;

/* clang-format off */
#define BINS_PARAM \
    {PARAM(information_params, bins, PARAM_COUNT), .min = 2, .max = MOST_BINS, \
     .help = "Equal-frequency bins for input that is not yet discretized; by default the cube " \
             "root of the number of rows, from 2 to 16"}
/* clang-format on */

static const param_table ranking_table = {sizeof(information_params),
                                          (const param[]){SELECTION_PARAMS, BINS_PARAM, {0}}};

static const param_table picking_table = {
    sizeof(information_params),
    (const param[]){{PARAM(selection_size, k, PARAM_COUNT), .min = 1, .exclusive = true,
                     .help = "Number of features to keep; by default half of them, up to 1000"},
                    {PARAM(selection_size, fraction, PARAM_REAL), .above_min = true, .max = 1,
                     .exclusive = true, .help = "Share of the features to keep"},
                    BINS_PARAM,
                    {0}}};

static double positive_part(int64_t information)
{
    return information > 0 ? (double)information : 0;
}

static double joint_information(const entropies *h)
{
    return positive_part(h->xs + h->y - h->xsy);
}

static double symmetrical_relevance(const entropies *h)
{
    return joint_information(h) / (double)h->xsy;
}

static double conditional_information(const entropies *h)
{
    return positive_part(h->xs + h->sy - h->s - h->xsy);
}

static double redundancy(const entropies *h)
{
    return positive_part(h->x + h->s - h->xs);
}

static double net_redundancy(const entropies *h)
{
    return (double)((h->x + h->s - h->xs) - (h->xy + h->sy - h->y - h->xsy));
}

static double capped_redundancy(const entropies *h)
{
    return fmax(0, net_redundancy(h));
}

/* 0 for codes. Noise seems informative once cells are thinly filled; the cube root keeps the table
 * of two features at several rows a cell, and at more as the rows grow. */
static size_t bins_for(const stage_candidate *candidate, const fsp_data *train)
{
    const information_params *params = candidate->params;
    if (train->levels)
        return 0;
    if (params->bins)
        return params->bins;
    size_t bins = 2;
    while (bins < MOST_DEFAULT_BINS && (bins + 1) * (bins + 1) * (bins + 1) <= train->rows)
        bins++;
    return bins;
}

/* Binning would only renumber such values. */
static bool is_small_counts(const fsp_data *train, size_t bins)
{
    return train->bytes && !train->fill &&
           levels_among(train->bytes + data_row_start(train, 0), data_stored(train)) <= bins;
}

/* One selection serves all the candidates, which agree on the bins. */
static fsp_status fit_alike(fsp_run *run, const criterion *method,
                            const stage_candidate *candidates, size_t count, const fsp_data *train)
{
    size_t bins = bins_for(candidates, train);
    tie_breaker ties;
    FSP_TRY(tie_breaker_for(run, train, candidates, count, &ties));
    fsp_data codes = *train;
    if (bins && !is_small_counts(train, bins))
        FSP_TRY(bin_training_data(run, train, bins, &codes));
    ranked *picks;
    FSP_TRY(select_greedily(run, method, &codes, &ties, &picks));
    for (size_t i = 0; bins && i < count; i++)
        FSP_TRY(state_add_diagnostic(run, candidates[i].state, "bins", (double)bins));
    FSP_TRY(ties_keep(run, &ties, candidates, count, picks));
    return method->term ? FSP_OK : selection_store_all_scores(run, candidates, count, picks);
}

static fsp_status fit_by(fsp_run *run, const criterion *method, const stage_candidate *candidates,
                         size_t count, const fsp_data *train)
{
    stage_candidate *alike;
    TRY_SCRATCH(run, alike, count);
    for (size_t bins = 0, next, done = 0; done < count; bins = next) {
        size_t found = 0;
        next = SIZE_MAX;
        for (size_t i = 0; i < count; i++) {
            size_t own = bins_for(&candidates[i], train);
            if (own == bins)
                alike[found++] = candidates[i];
            next = own > bins ? min_size(next, own) : next;
        }
        if (!found)
            continue;
        arena mark = run->scratch;
        progress_scope outer = progress_enter(run, (double)found / (double)count);
        FSP_TRY(fit_alike(run, method, alike, found, train));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
        done += found;
    }
    return FSP_OK;
}

#define INFORMATION_STAGE(stage, table, text, ...)                                                 \
    static fsp_status fit_##stage(fsp_run *run, const stage_candidate *candidates, size_t count,   \
                                  const fsp_data *train)                                           \
    {                                                                                              \
        return fit_by(run, &(criterion){__VA_ARGS__}, candidates, count, train);                   \
    }                                                                                              \
    const fsp_stage stage##_stage = {                                                              \
        .name = #stage,                                                                            \
        .summary = (text),                                                                         \
        .role = STAGE_SELECT,                                                                      \
        .needs = FSP_NEEDS_LABELS,                                                                 \
        .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,                                   \
        .params = &(table),                                                                        \
        .fit_many = fit_##stage,                                                                   \
        .validate = selection_validate,                                                            \
        .apply = selection_apply,                                                                  \
    }

INFORMATION_STAGE(mi, ranking_table, "Keep the features with the most information about the class",
                  .term = NULL);
INFORMATION_STAGE(jmi, picking_table,
                  "Pick features by their joint information with each earlier pick",
                  .term = joint_information, .rule = SUM_OF_TERMS);
INFORMATION_STAGE(jmim, picking_table,
                  "Pick features by their least joint information with an earlier pick",
                  .term = joint_information, .rule = LEAST_TERM);
INFORMATION_STAGE(disr, picking_table,
                  "Pick features by joint information relative to joint entropy",
                  .term = symmetrical_relevance, .rule = SUM_OF_TERMS, .is_ratio = true);
INFORMATION_STAGE(cmim, picking_table,
                  "Pick features by the least information that they add to an earlier pick",
                  .term = conditional_information, .rule = LEAST_OF_RELEVANCE_AND_TERMS);
INFORMATION_STAGE(mrmr, picking_table,
                  "Pick features by information less mean redundancy with earlier picks",
                  .term = redundancy, .rule = RELEVANCE_LESS_MEAN, .ignores_class = true);
INFORMATION_STAGE(cife, picking_table, "Pick features by information less redundancy, plus synergy",
                  .term = net_redundancy, .rule = RELEVANCE_LESS_SUM);
INFORMATION_STAGE(icap, picking_table,
                  "Pick features by information less the redundancy that outweighs synergy",
                  .term = capped_redundancy, .rule = RELEVANCE_LESS_SUM);
