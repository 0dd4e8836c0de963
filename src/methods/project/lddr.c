/* Linear discriminant dimensionality reduction (Gu, Li and Han, 2011): the W that minimises
 *
 *     |XW - H|^2 / 2 + mu sum_j |w_j| + ridge |W|^2 / 2
 *
 * for the centred data X and the class targets H. A sample x becomes xW, and a feature whose row
 * w_j is zero is discarded. As mu goes to 0 the subspace becomes LDA's.
 *
 * H has a column per class but one dimension fewer. The objective does not change when the columns
 * are rotated, so the solver gets the class contrasts, and its W is rotated back.
 *
 * Given a number of features, mu falls until that many rows are not zero. The largest are kept and
 * refitted with a light ridge, which sets none of them to zero. The diagnostics then describe the
 * solution that chose them.
 *
 * `mu` is absolute, as in the paper, whose values suit rows of length 1 (`unit`). The solver is
 * Newton's method on the rows' norms, or coordinate descent on sparse data. Both stop at a
 * relative duality gap of `tol`. With m features in use, a Newton step takes at most O(n d c +
 * (n + m) m min(n, m)) time. Of several identical features, any may get the weight. */
#include "base/memory.h"
#include "methods/project/class_targets.h"
#include "methods/project/penalty_checks.h"
#include "methods/project/units.h"
#include "pipeline/interface/linear.h"
#include "pipeline/interface/selection.h"
#include "solvers/lasso/row_lasso.h"

#include <stdlib.h>

typedef struct lddr_params {
    double mu, share;
    size_t features;
    double ridge, tol;
    scale_choice scale;
} lddr_params;

static const param entries[] = {
    {PARAM(lddr_params, mu, PARAM_REAL), .above_min = true, .exclusive = true,
     .help = "Penalty on each feature's weights, in the data's units as in the paper"},
    {PARAM(lddr_params, share, PARAM_REAL), .default_text = "0.05", .above_min = true, .max = 1,
     .exclusive = true, .help = "mu as a share of the smallest that discards every feature"},
    {PARAM(lddr_params, features, PARAM_COUNT), .min = 1,
     .help = "Keep exactly this many features; mu or share then only steadies their refit"},
    {PARAM(lddr_params, ridge, PARAM_REAL), .default_text = "0",
     .help = "Penalty on the squared weights, in the data's units"},
    {PARAM(lddr_params, tol, PARAM_REAL), .default_text = "1e-4", .above_min = true, .max = 0.5,
     .help = "Relative duality gap at which to stop"},
    SCALE_PARAM(lddr_params),
    {0},
};

/* Candidates are fitted in an order that lets each start from the one before. */
typedef struct request {
    lddr_params params; /* with mu filled in */
    fsp_state *state;
} request;

typedef struct path {
    row_lasso solver;
    double mu;       /* of the solver's solution */
    matrix rotation; /* classes x contrasts */
} path;

static int compare_reals(double a, double b)
{
    return (a > b) - (a < b);
}

/* 0 for candidates that lie on one path. */
static int compare_paths(const lddr_params *a, const lddr_params *b)
{
    if (a->ridge != b->ridge)
        return compare_reals(a->ridge, b->ridge);
    return a->tol != b->tol ? compare_reals(a->tol, b->tol) : !a->features - !b->features;
}

static int compare_requests(const void *left, const void *right)
{
    const lddr_params *a = &((const request *)left)->params, *b = &((const request *)right)->params;
    if (compare_paths(a, b))
        return compare_paths(a, b);
    return a->features ? compare_reals((double)a->features, (double)b->features)
                       : compare_reals(b->mu, a->mu);
}

static fsp_status read_request(fsp_run *run, const row_lasso *solver, stage_candidate candidate,
                               request *result)
{
    *result = (request){*(const lddr_params *)candidate.params, candidate.state};
    lddr_params *wanted = &result->params;
    if (!wanted->mu)
        wanted->mu = wanted->share * solver->largest_mu;
    if (wanted->features)
        return selection_count(run, &(selection_size){.k = wanted->features},
                               candidate.state->input.features, &wanted->features);
    return check_penalty(run, wanted->mu, solver->largest_mu);
}

static fsp_status solve_at(fsp_run *run, path *along, double mu, const lddr_params *wanted,
                           double share_of_work, matrix components)
{
    along->mu = mu;
    progress_scope outer = progress_enter(run, share_of_work);
    FSP_TRY(row_lasso_solve(run, &along->solver, (row_penalty){mu, wanted->ridge}, wanted->tol,
                            components));
    return progress_leave(run, outer);
}

/* Few samples may never use as many features as were asked for, so the path has an end. */
static fsp_status lower_mu_until_enough(fsp_run *run, path *along, const lddr_params *wanted,
                                        matrix components)
{
    const double factor = 0.7, last_share = 1e-4;
    double rest_of_work = 1;
    while (along->solver.selected < wanted->features &&
           along->mu > last_share * along->solver.largest_mu) {
        FSP_TRY(solve_at(run, along, factor * along->mu, wanted, rest_of_work / 8, components));
        rest_of_work -= rest_of_work / 8;
    }
    return FSP_OK;
}

/* The largest rows, then the features that are nearest to entering. Never a constant one. */
static fsp_status choose_features(fsp_run *run, const path *along, size_t count, column_set *kept)
{
    const row_lasso *solver = &along->solver;
    size_t features = solver->problem->correlations.columns;
    double *scores;
    TRY_SCRATCH(run, scores, features);
    for (size_t j = 0; j < features; j++)
        scores[j] = solver->norms[j] > 0 ? solver->norms[j]
                    : solver->problem->x->squares[j] > 0
                        ? -along->mu / (along->mu + solver->strengths[j])
                        : SCORE_OF_CONSTANT;
    ranked *ranking;
    FSP_TRY(rank_by_score(run, scores, features, &ranking));
    TRY_SCRATCH(run, kept->indices, count);
    for (kept->count = 0; kept->count < count; kept->count++) {
        if (ranking[kept->count].score == SCORE_OF_CONSTANT)
            break;
        kept->indices[kept->count] = ranking[kept->count].index;
    }
    return FSP_OK;
}

/* The ridge on every kept feature is what the penalty puts on a row of the mean norm. */
static fsp_status refit_largest(fsp_run *run, const path *along, const lddr_params *wanted,
                                matrix components)
{
    const regression *problem = along->solver.problem;
    scaled_ridge fit = {.ridge = wanted->ridge,
                        .by_samples = samples_are_cheaper(problem, wanted->features)};
    FSP_TRY(choose_features(run, along, wanted->features, &fit.support));
    size_t used = min_size(fit.support.count, along->solver.selected);
    double mean_norm = 0, *variances;
    for (size_t j = 0; j < used; j++)
        mean_norm += along->solver.norms[fit.support.indices[j]] / (double)used;
    TRY_SCRATCH(run, variances, fit.support.count);
    for (size_t j = 0; j < fit.support.count; j++)
        variances[j] = mean_norm / fmin(along->mu, wanted->mu);
    fit.variances = variances;
    FSP_TRY(scaled_ridge_solve(run, problem, &fit));
    if (!fit.solved)
        return run_fail(run, FSP_ERROR_NUMERIC,
                        "the %zu features are collinear; raise mu, share or ridge",
                        fit.support.count);
    scaled_ridge_components(&fit, components);
    return FSP_OK;
}

static fsp_status report(fsp_run *run, const path *along, const lddr_params *wanted,
                         fsp_state *state)
{
    const row_lasso *solver = &along->solver;
    size_t selected;
    FSP_TRY(linear_rank_inputs(run, state, &selected));
    if (selected < wanted->features)
        FSP_TRY(state_note(run, state, "kept fewer than %zu features: the others have no effect",
                           wanted->features));
    if (solver->gap > wanted->tol)
        FSP_TRY(state_note(run, state,
                           "did not converge to a gap of %g; raise tol, mu or ridge, or "
                           "standardize the features",
                           wanted->tol));
    FSP_TRY(state_add_diagnostic(run, state, "objective", solver->objective));
    FSP_TRY(state_add_diagnostic(run, state, "gap", solver->gap));
    FSP_TRY(state_add_diagnostic(run, state, "selected", (double)selected));
    FSP_TRY(state_add_diagnostic(run, state, "iterations", (double)solver->iterations));
    return state_add_diagnostic(run, state, "mu", along->mu);
}

static fsp_status fit_one(fsp_run *run, path *along, const lddr_params *wanted, fsp_state *state)
{
    const regression *problem = along->solver.problem;
    matrix components, rotated;
    FSP_TRY(linear_add(run, state, problem->x->means, along->rotation.rows, &components));
    FSP_TRY(matrix_new(run, problem->targets.columns, components.columns, &rotated));
    if (wanted->features) {
        FSP_TRY(lower_mu_until_enough(run, along, wanted, rotated));
        FSP_TRY(refit_largest(run, along, wanted, rotated));
    } else {
        FSP_TRY(solve_at(run, along, wanted->mu, wanted, 1, rotated));
    }
    matrix_multiply(run, 1, along->rotation, rotated, 0, components);
    FSP_TRY(report(run, along, wanted, state)); /* which ranks the features without their units */
    multiply_columns_by(problem->x->centred.column_scales, components);
    return FSP_OK;
}

static fsp_status fit_scaled(fsp_run *run, const stage_candidate *candidates, size_t count,
                             const fsp_data *train, bool standardized)
{
    design *x;
    matrix targets;
    regression problem;
    path along;
    size_t per_class = train->rows + 3 * train->features; /* H, X'H and W twice */
    FSP_TRY(memory_claim(run, (double)(train->classes * per_class) * sizeof(double),
                         SMALLER_DATA_REMEDY));
    FSP_TRY(design_new(run, train, standardized, &x));
    FSP_TRY(class_contrasts(run, train, &targets));
    FSP_TRY(contrasts_to_targets(run, train, targets, &along.rotation));
    FSP_TRY(regression_new(run, x, targets, &problem));
    FSP_TRY(row_lasso_new(run, &problem, &along.solver));
    FSP_TRY(check_class_signal(run, &problem, along.solver.strengths));

    request *requests;
    TRY_SCRATCH(run, requests, count);
    for (size_t i = 0; i < count; i++)
        FSP_TRY(read_request(run, &along.solver, candidates[i], &requests[i]));
    qsort(requests, count, sizeof *requests, compare_requests);

    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_paths(&requests[i - 1].params, &requests[i].params)) {
            row_lasso_reset(&along.solver);
            along.mu = along.solver.largest_mu;
        }
        arena mark = run->scratch;
        progress_scope outer = progress_enter(run, 1 / (double)count);
        FSP_TRY(fit_one(run, &along, &requests[i].params, requests[i].state));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

/* A penalty that the user gives is in the data's own units, so scale=auto then leaves the columns
 * as they are. */
static scale_choice scale_of(const void *params)
{
    const lddr_params *given = params;
    return given->scale == SCALE_AUTO && (given->mu > 0 || given->ridge > 0) ? SCALE_NONE
                                                                             : given->scale;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    return fit_by_scale(run, (scaled_fit){scale_of, fit_scaled}, candidates, count, train);
}

const fsp_stage lddr_stage = {
    .name = "lddr",
    .summary = "Select features and learn a discriminant subspace of them together",
    .role = STAGE_PROJECT,
    .needs = FSP_NEEDS_LABELS,
    .params = &(const param_table){sizeof(lddr_params), entries},
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .fit_many = fit_many,
    .validate = linear_validate,
    .apply = linear_apply,
};
