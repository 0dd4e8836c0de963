/* Fisher score: a feature's between-class variance over its within-class variance, in one pass.
 * A constant feature scores 0 and ranks last. One that varies only between classes ranks first.
 * A category's variances are the sums of those of its one-hot columns. */
#include "data/class_moments.h"
#include "data/one_hot.h"
#include "pipeline/interface/selection.h"

static double variance_ratio(double between, double within)
{
    if (within > 0)
        return between / within;
    return between > 0 ? INFINITY : SCORE_OF_CONSTANT;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    class_moments moments;
    fsp_data numbers;
    FSP_TRY(one_hot_in_form(run, train, TAKES_FLOATS | TAKES_SPARSE, &numbers));
    FSP_TRY(class_moments_of(run, &numbers, &moments));
    one_hot_fold(data_form_of(train), sum_of_two, moments.between);
    one_hot_fold(data_form_of(train), sum_of_two, moments.within);

    double *scores;
    TRY_SCRATCH(run, scores, train->features);
    for (size_t j = 0; j < train->features; j++)
        scores[j] = variance_ratio(moments.between[j], moments.within[j]);

    ranked *ranking;
    FSP_TRY(rank_by_score(run, scores, train->features, &ranking));
    return selection_keep(run, candidates, count, ranking);
}

const fsp_stage fisher_score_stage = {
    .name = "fisher_score",
    .summary = "Keep the features whose class means lie furthest apart",
    .role = STAGE_SELECT,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .params = &selection_params,
    .fit_many = fit_many,
    .validate = selection_validate,
    .apply = selection_apply,
};
