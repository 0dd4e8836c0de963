/* Fisher score: a feature's between-class variance over its within-class variance, in one pass.
 * A constant feature scores 0 and ranks last. One that varies only between classes ranks first.
 *
 * Such a feature gets twice the best finite score, and at least 1. A category sums the variances
 * of its one-hot columns. */
#include "methods/select/separation.h"
#include "methods/select/ties.h"

#include <float.h>

/* A ratio without a denominator becomes twice the best of the others, and at least 1. */
static void bound_ratios(double *ratios, size_t count)
{
    double bound = 1;
    for (size_t j = 0; j < count; j++)
        if (ratios[j] < DBL_MAX / 2 && 2 * ratios[j] > bound)
            bound = 2 * ratios[j];
    for (size_t j = 0; j < count; j++)
        ratios[j] = ratios[j] > bound ? bound : ratios[j];
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    separation found;
    FSP_TRY(separation_of(run, train, &found));
    bound_ratios(found.ratios, train->features);

    ranked *ranking;
    tie_breaker ties;
    FSP_TRY(rank_by_score(run, found.ratios, train->features, &ranking));
    FSP_TRY(tie_breaker_for(run, train, candidates, count, &ties));
    FSP_TRY(ties_settle_ranking(run, &ties, ranking, 0, ties.ranks));
    FSP_TRY(ties_keep(run, &ties, candidates, count, ranking));
    return selection_store_all_scores(run, candidates, count, ranking);
}

const fsp_stage fisher_score_stage = {
    .name = "fisher_score",
    .summary = "Keep the features whose class means lie furthest apart",
    .role = STAGE_SELECT,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .takes_weights = true,
    .params = &selection_params,
    .fit_many = fit_many,
    .validate = selection_validate,
    .apply = selection_apply,
};
