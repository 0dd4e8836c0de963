/* Linear discriminant feature selection (Masaeli, Fung and Dy, 2010): the LDA criterion with a
 * penalty on each feature's largest weight. The criterion ignores the scale of W, so the penalty
 * alone would shrink W to nothing. Its least-squares form fixes the scale, and is convex:
 *
 *     |XW - H|^2 / 2 + mu sum_j max_k |w_jk|
 *
 * for the class targets H and the centred data X, with columns of length 1 so that units do not
 * matter. A feature scores its largest weight. Those without weights follow, nearest to entering
 * first, with scores from 0 down to -1. A category scores as its best one-hot column does.
 *
 * This form follows the criterion as its authors' abstract states it. The paper's own may differ
 * in detail. */
#include "data/moments.h"
#include "data/one_hot.h"
#include "methods/project/class_targets.h"
#include "methods/select/ties.h"
#include "solvers/lasso/peak_lasso.h"

typedef struct ldfs_params {
    selection_size size;
    double share, tol;
} ldfs_params;

static const param entries[] = {
    SELECTION_PARAMS,
    {PARAM(ldfs_params, share, PARAM_REAL), .default_text = "0.1", .above_min = true, .max = 1,
     .help = "The penalty, as a share of the smallest that leaves no feature a weight"},
    {PARAM(ldfs_params, tol, PARAM_REAL), .default_text = "0.01", .above_min = true, .max = 0.5,
     .help = "Relative duality gap at which to stop"},
    {0},
};

/* Also gives the lengths that the columns had. */
static fsp_status unit_columns(fsp_run *run, const fsp_data *train, matrix *x, double **lengths)
{
    column_moments moments;
    FSP_TRY(column_moments_of(run, train, &moments));
    FSP_TRY(centred_matrix(run, train, moments.means, x));
    double *length = moments.squares;
    for (size_t j = 0; j < x->columns; j++)
        length[j] = sqrt(length[j]);
    for (size_t i = 0; i < x->rows; i++)
        for (size_t j = 0; j < x->columns; j++)
            matrix_row(*x, i)[j] /= length[j] > 0 ? length[j] : 1;
    *lengths = length;
    return FSP_OK;
}

static fsp_status rank_features(fsp_run *run, const peak_solution *solution, const double *lengths,
                                data_form input, ranked **ranking)
{
    size_t columns = one_hot_form(input).features;
    double *scores;
    TRY_SCRATCH(run, scores, columns);
    for (size_t j = 0; j < columns; j++)
        scores[j] = solution->peaks[j] > 0 ? solution->peaks[j]
                    : lengths[j] > 0       ? fmin(solution->pulls[j] - 1, 0)
                                           : SCORE_OF_CONSTANT;
    one_hot_fold(input, fmax, scores);
    return rank_by_score(run, scores, input.features, ranking);
}

static fsp_status report(fsp_run *run, const peak_solution *solution, double tol, fsp_state *state)
{
    if (solution->gap > tol)
        FSP_TRY(state_note(run, state, "did not converge to a gap of %g; raise tol or share", tol));
    FSP_TRY(state_add_diagnostic(run, state, "mu", solution->mu));
    FSP_TRY(state_add_diagnostic(run, state, "iterations", (double)solution->iterations));
    FSP_TRY(state_add_diagnostic(run, state, "objective", solution->objective));
    return state_add_diagnostic(run, state, "gap", solution->gap);
}

/* Fits the first of the candidates, and those that differ from it only in size. */
static fsp_status fit_alike(fsp_run *run, peak_problem problem, const fsp_data *train,
                            const double *lengths, const stage_candidate *candidates, size_t count)
{
    const ldfs_params *first = candidates[0].params;
    problem.share = first->share;
    problem.tolerance = first->tol;
    arena mark = run->scratch;
    peak_solution solution;
    ranked *ranking;
    FSP_TRY(peak_lasso_solve(run, &problem, &solution));
    FSP_TRY(rank_features(run, &solution, lengths, candidates->state->input, &ranking));
    tie_breaker ties;
    FSP_TRY(tie_breaker_for(run, train, candidates, count, &ties));
    FSP_TRY(ties_settle_ranking(run, &ties, ranking, 0, ties.ranks));
    for (size_t i = 0; i < count; i++) {
        const ldfs_params *other = candidates[i].params;
        if (other->share != first->share || other->tol != first->tol)
            continue;
        FSP_TRY(ties_keep(run, &ties, candidates + i, 1, ranking));
        FSP_TRY(selection_store_all_scores(run, candidates + i, 1, ranking));
        FSP_TRY(report(run, &solution, first->tol, candidates[i].state));
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    peak_problem problem = {0};
    double *lengths;
    fsp_data numbers;
    FSP_TRY(one_hot_in_form(run, train, 0, &numbers));
    FSP_TRY(unit_columns(run, &numbers, &problem.x, &lengths));
    FSP_TRY(class_targets(run, train, &problem.targets));
    for (size_t i = 0; i < count; i++)
        if (!candidates[i].state->array_count)
            FSP_TRY(fit_alike(run, problem, train, lengths, candidates + i, count - i));
    return FSP_OK;
}

const fsp_stage ldfs_stage = {
    .name = "ldfs",
    .summary = "Keep the features that a sparse discriminant projection weighs most",
    .role = STAGE_SELECT,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_CATEGORIES,
    .params = &(const param_table){sizeof(ldfs_params), entries},
    .fit_many = fit_many,
    .validate = selection_validate,
    .apply = selection_apply,
};
