/* Newton's method on the norms of the rows.
 *
 * As |w| is the minimum over e >= 0 of (|w|^2 / e + e) / 2, the problem is to minimise
 *
 *     f(e) = min_W |XW - H|^2 / 2 + ridge |W|^2 / 2 + mu sum_j (|w_j|^2 / e_j + e_j) / 2,
 *
 * a smooth convex function with one unknown per feature. The inner minimum is a ridge regression
 * with variances e / mu, solved exactly, so correlated features do not slow the method down.
 * Call g_j = x_j'(H - XW) - ridge w_j the pull on feature j. The gradient of f is
 * (mu^2 - |g_j|^2) / (2 mu), so at the optimum |g_j| = mu where e_j > 0, and |g_j| <= mu elsewhere.
 *
 * A step linearises those conditions on a working set: the features in use and those that violate
 * theirs most. It solves the linear ones roughly, keeping e >= 0, and is halved until f falls.
 * The residual, shrunk until no pull exceeds mu, is a dual point that bounds the distance to the
 * optimum; the ridge counts as extra rows of X.
 *
 * A step takes the cube of the working set's size. Where the columns are short, coordinate descent
 * goes first, and these steps finish only what it finds hard. */
#include "solvers/lasso/row_lasso.h"

#include "base/sort.h"
#include "kernels/kernels.h"
#include "solvers/lasso/curvature.h"

#include <math.h>
#include <string.h>

enum { MOST_TRIALS = 400, MOST_STALLS = 5, MOST_HALVINGS = 30 };

typedef struct descent {
    row_lasso *solver;
    row_penalty penalty;
    double tolerance;
    matrix components;
    double *trial; /* the norms to try next */
    double value;  /* f at the solver's norms */
    double best_gap;
    size_t halvings, stalls;
    bool finished;
} descent;

static size_t feature_count(const row_lasso *solver)
{
    return solver->problem->correlations.columns;
}

/* Records the norm of each column, and returns the largest. */
static double measure_pulls(row_lasso *solver, matrix pulls)
{
    double *strengths = memset(solver->strengths, 0, pulls.columns * sizeof *strengths);
    for (size_t k = 0; k < pulls.rows; k++)
        for (size_t j = 0; j < pulls.columns; j++)
            strengths[j] += matrix_row(pulls, k)[j] * matrix_row(pulls, k)[j];
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t j = 0; j < pulls.columns; j++) {
        strengths[j] = sqrt(strengths[j]);
        largest = strengths[j] > largest ? strengths[j] : largest;
    }
    return largest;
}

void row_lasso_reset(row_lasso *solver)
{
    memset(solver->norms, 0, feature_count(solver) * sizeof *solver->norms);
    if (solver->weights.values)
        memset(solver->weights.values, 0,
               solver->weights.rows * solver->weights.columns * sizeof(double));
    solver->selected = 0;
    solver->largest_mu = measure_pulls(solver, solver->problem->correlations);
}

fsp_status row_lasso_new(fsp_run *run, const regression *problem, row_lasso *solver)
{
    *solver = (row_lasso){.problem = problem};
    TRY_SCRATCH(run, solver->norms, feature_count(solver));
    TRY_SCRATCH(run, solver->strengths, feature_count(solver));
    if (problem->x->scanned)
        FSP_TRY(matrix_new(run, feature_count(solver), problem->targets.columns, &solver->weights));
    row_lasso_reset(solver);
    return FSP_OK;
}

/* How many features may join `used` others in one step. More outputs select more features. */
static size_t room_beside(const row_lasso *solver, size_t used)
{
    matrix targets = solver->problem->targets;
    return max_size(max_size(used, 100), min_size(32 * (targets.columns + 1), 4 * targets.rows));
}

/* Appends up to `count` unused features, those with the highest score above `least`. The score is
 * (|pull| - mu) / length: if it is positive, the feature alone lowers the objective by half its
 * square. The set has room for every feature. */
static fsp_status add_best_unused(fsp_run *run, const descent *d, size_t count, double least,
                                  column_set *set)
{
    const row_lasso *solver = d->solver;
    size_t features = feature_count(solver), found = 0;
    double *scores;
    int32_t *candidates;
    TRY_SCRATCH(run, scores, features);
    TRY_SCRATCH(run, candidates, features);
    for (size_t j = 0; j < features; j++) {
        double length = sqrt(solver->problem->x->squares[j] + d->penalty.ridge);
        scores[found] = (solver->strengths[j] - d->penalty.mu) / length;
        candidates[found] = (int32_t)j;
        found += (solver->norms[j] == 0) & (length > 0) & (scores[found] > least);
    }
    ranked *ranking;
    FSP_TRY(rank_by_score(run, scores, found, &ranking));
    for (size_t i = 0; i < min_size(count, found); i++)
        set->indices[set->count++] = candidates[ranking[i].index];
    return FSP_OK;
}

static fsp_status add_violators(fsp_run *run, const descent *d, column_set *working)
{
    return add_best_unused(run, d, room_beside(d->solver, working->count), 0, working);
}

/* From zero Newton's method takes several steps to reach the right magnitude. Guess instead that
 * the first features explain equal shares of the targets. */
static fsp_status guess_norms(fsp_run *run, descent *d)
{
    const regression *problem = d->solver->problem;
    column_set first = {0};
    TRY_SCRATCH(run, first.indices, feature_count(d->solver));
    FSP_TRY(add_violators(run, d, &first));
    for (size_t i = 0; i < first.count; i++) {
        int32_t j = first.indices[i];
        double share = problem->target_square / (double)first.count;
        d->trial[j] = sqrt(share) / sqrt(problem->x->squares[j] + d->penalty.ridge) *
                      (1 - d->penalty.mu / d->solver->strengths[j]);
    }
    return FSP_OK;
}

static fsp_status fit_trial(fsp_run *run, const descent *d, scaled_ridge *fit)
{
    const regression *problem = d->solver->problem;
    size_t features = feature_count(d->solver);
    column_set support = {0};
    double *variances;
    TRY_SCRATCH(run, support.indices, features);
    TRY_SCRATCH(run, variances, features);
    for (size_t j = 0; j < features; j++) {
        if (d->trial[j] == 0)
            continue;
        /* A row that is all but zero would only cost the curvature its digits. */
        if (d->trial[j] * (problem->x->squares[j] + d->penalty.ridge) < 1e-11 * d->penalty.mu) {
            d->trial[j] = 0;
            continue;
        }
        variances[support.count] = d->trial[j] / d->penalty.mu;
        support.indices[support.count++] = (int32_t)j;
    }
    size_t working = min_size(features, support.count + room_beside(d->solver, support.count));
    *fit = (scaled_ridge){support, variances, d->penalty.ridge,
                          .by_samples = samples_are_cheaper(problem, working)};
    return scaled_ridge_solve(run, problem, fit);
}

/* The sum of W' times an outputs x features matrix, entry by entry. */
static double weighted_sum(const scaled_ridge *fit, matrix values)
{
    double sum = 0;
    for (size_t k = 0; k < values.rows; k++) {
        const double *row = matrix_row(values, k);
#pragma omp simd reduction(+ : sum)
        for (size_t j = 0; j < fit->support.count; j++)
            sum += matrix_row(fit->weights, j)[k] * row[fit->support.indices[j]];
    }
    return sum;
}

static double row_square(const scaled_ridge *fit, size_t j)
{
    const double *row = matrix_row(fit->weights, j);
    return kernels()->vector->dot(row, row, fit->weights.columns);
}

/* f by its definition: a shorter formula would be first-order in the rounding of W. */
static double trial_value(const descent *d, const scaled_ridge *fit, double loss)
{
    double sum = 0;
    for (size_t j = 0; j < fit->support.count; j++) {
        double norm = d->trial[fit->support.indices[j]];
        sum += row_square(fit, j) / norm + norm;
    }
    return loss + d->penalty.mu * sum / 2;
}

static void measure_gap(const descent *d, const scaled_ridge *fit, matrix pulls, double loss,
                        double alignment)
{
    row_lasso *solver = d->solver;
    double penalty = 0;
    for (size_t j = 0; j < fit->support.count; j++)
        penalty += d->penalty.mu * sqrt(row_square(fit, j));
    double shrink = fmin(1, d->penalty.mu / measure_pulls(solver, pulls));
    solver->objective = loss + penalty;
    solver->gap =
        fabs((1 - shrink) * (1 - shrink) * loss + penalty - shrink * alignment) / solver->objective;
}

/* Sets the working set's trial norms, and says whether f falls in their direction. Newton's step
 * aims at |g| = mu, which is almost linear in e; the step along f's gradient is slower but sure. */
static fsp_status aim(fsp_run *run, descent *d, const quadratic *curvature, column_set working,
                      bool along_gradient, bool *downhill)
{
    const double accuracy = 0.03, mu = d->penalty.mu;
    const row_lasso *solver = d->solver;
    double *norms, *excess, slope = 0;
    TRY_SCRATCH(run, norms, working.count);
    TRY_SCRATCH(run, excess, working.count);
    for (size_t i = 0; i < working.count; i++) {
        double strength = solver->strengths[working.indices[i]];
        norms[i] = solver->norms[working.indices[i]];
        excess[i] = (strength - mu) * (along_gradient ? (strength + mu) / (2 * mu) : 1);
    }
    FSP_TRY(box_quadratic_descend(run, curvature, excess, accuracy, norms));
    for (size_t i = 0; i < working.count; i++) {
        int32_t j = working.indices[i];
        d->trial[j] = norms[i];
        slope += (norms[i] - solver->norms[j]) * (mu - solver->strengths[j]) *
                 (mu + solver->strengths[j]);
    }
    *downhill = slope < 0;
    return FSP_OK;
}

static fsp_status newton_step(fsp_run *run, descent *d, const scaled_ridge *fit, matrix pulls)
{
    column_set working = fit->support;
    FSP_TRY(add_violators(run, d, &working));
    float_matrix directions;
    FSP_TRY(floats_new(run, working.count, pulls.rows, &directions));
    for (size_t i = 0; i < working.count; i++) {
        int32_t j = working.indices[i];
        double strength = d->solver->strengths[j], scale = strength > 0 ? 1 / strength : 0;
        for (size_t k = 0; k < pulls.rows; k++)
            floats_row(directions, i)[k] = (float)(scale * matrix_row(pulls, k)[j]);
    }
    quadratic curvature;
    bool downhill;
    FSP_TRY(curvature_of(run, d->solver->problem, fit, working, directions, &curvature));
    FSP_TRY(aim(run, d, &curvature, working, false, &downhill));
    d->solver->iterations++;
    return downhill ? FSP_OK : aim(run, d, &curvature, working, true, &downhill);
}

/* 0 unless a shortlist is so much smaller than the data that it repays being copied. */
static size_t shortlist_size(const row_lasso *solver)
{
    size_t room = room_beside(solver, solver->selected), features = feature_count(solver);
    size_t size = max_size(solver->selected + room, min_size(8 * room, features / 16));
    return 12 * size <= features ? size : 0;
}

/* Reading wide data costs far more than a Newton step, so take many steps on a few features. */
static fsp_status solve_on_shortlist(fsp_run *run, descent *d)
{
    row_lasso *solver = d->solver, inner;
    column_set list = {0};
    TRY_SCRATCH(run, list.indices, feature_count(solver));
    for (size_t j = 0; j < feature_count(solver); j++)
        if (solver->norms[j] > 0)
            list.indices[list.count++] = (int32_t)j;
    FSP_TRY(add_best_unused(run, d, shortlist_size(solver) - list.count, -INFINITY, &list));

    regression part;
    matrix components;
    FSP_TRY(regression_part(run, solver->problem, list, &part));
    FSP_TRY(matrix_new(run, d->components.rows, list.count, &components));
    FSP_TRY(row_lasso_new(run, &part, &inner));
    for (; inner.selected < solver->selected; inner.selected++)
        inner.norms[inner.selected] = solver->norms[list.indices[inner.selected]];

    progress_scope outer = progress_enter(run, 0);
    FSP_TRY(row_lasso_solve(run, &inner, d->penalty, d->tolerance / 2, components));
    for (size_t i = 0; i < list.count; i++)
        d->trial[list.indices[i]] = inner.norms[i];
    solver->iterations += inner.iterations;
    return progress_leave(run, outer);
}

static void halve_step(descent *d)
{
    for (size_t j = 0; j < feature_count(d->solver); j++)
        d->trial[j] = (d->trial[j] + d->solver->norms[j]) / 2;
    d->finished = ++d->halvings > MOST_HALVINGS;
}

static fsp_status try_norms(fsp_run *run, descent *d)
{
    row_lasso *solver = d->solver;
    scaled_ridge fit;
    FSP_TRY(fit_trial(run, d, &fit));
    matrix pulls;
    FSP_TRY(matrix_new(run, d->components.rows, d->components.columns, &pulls));
    if (!fit.solved) {
        halve_step(d);
        return FSP_OK;
    }
    FSP_TRY(scaled_ridge_pulls(run, solver->problem, &fit, pulls));
    double alignment = weighted_sum(&fit, pulls);
    double explained = weighted_sum(&fit, solver->problem->correlations) + alignment;
    /* (|XW - H|^2 + ridge |W|^2) / 2 */
    double loss = fmax(solver->problem->target_square - explained, 0) / 2;
    double value = trial_value(d, &fit, loss);
    double rounding = 1e-12 * solver->problem->target_square;
    if (!(value < d->value + rounding)) {
        halve_step(d);
        return FSP_OK;
    }

    measure_gap(d, &fit, pulls, loss, alignment);
    scaled_ridge_components(&fit, d->components);
    memcpy(solver->norms, d->trial, pulls.columns * sizeof *d->trial);
    solver->selected = fit.support.count;

    bool progress = value < d->value - rounding || solver->gap < 0.9 * d->best_gap;
    d->stalls = progress ? 0 : d->stalls + 1;
    d->halvings = 0;
    d->value = value;
    d->best_gap = fmin(d->best_gap, solver->gap);
    d->finished = (solver->gap <= d->tolerance && solver->selected) || d->stalls > MOST_STALLS;
    if (d->finished)
        return FSP_OK;
    return shortlist_size(solver) ? solve_on_shortlist(run, d) : newton_step(run, d, &fit, pulls);
}

static fsp_status solve_by_newton(fsp_run *run, row_lasso *solver, row_penalty penalty,
                                  double tolerance, matrix components)
{
    descent d = {solver, penalty, tolerance, components, .value = INFINITY, .best_gap = 1};
    arena start = run->scratch;
    TRY_COPY(run, &run->scratch, d.trial, solver->norms, feature_count(solver));
    arena mark = run->scratch;
    if (shortlist_size(solver))
        FSP_TRY(solve_on_shortlist(run, &d));
    else if (!solver->selected)
        FSP_TRY(guess_norms(run, &d));
    for (size_t trials = 0; trials < MOST_TRIALS && !d.finished; trials++) {
        FSP_TRY(try_norms(run, &d));
        arena_rewind(&run->scratch, mark);
        FSP_TRY(run_progress(run, log(d.best_gap) / log(tolerance)));
    }
    arena_rewind(&run->scratch, start);
    if (d.value == INFINITY || !solver->selected)
        return run_fail(run, FSP_ERROR_NUMERIC,
                        "mu = %g is too near 0 or %g to be solved in double precision", penalty.mu,
                        solver->largest_mu);
    return FSP_OK;
}

static fsp_status solve_by_coordinates(fsp_run *run, row_lasso *solver, row_penalty penalty,
                                       double tolerance, size_t sweeps, matrix components)
{
    coordinate_solution found = {solver->weights, solver->norms, .strengths = solver->strengths};
    FSP_TRY(coordinate_descent(run, solver->problem, penalty, tolerance, sweeps, &found));
    solver->selected = found.selected;
    solver->iterations += found.sweeps;
    solver->objective = found.objective;
    solver->gap = found.gap;
    matrix_transpose(solver->weights, components);
    return FSP_OK;
}

fsp_status row_lasso_solve(fsp_run *run, row_lasso *solver, row_penalty penalty, double tolerance,
                           matrix components)
{
    const size_t usual_sweeps = 1000, most_sweeps = 10000, most_for_newton = 1500;
    solver->iterations = 0;
    if (solver->problem->x->scanned) {
        FSP_TRY(solve_by_coordinates(run, solver, penalty, tolerance, usual_sweeps, components));
        if (solver->gap <= tolerance)
            return FSP_OK;
        if (min_size(solver->selected, solver->problem->targets.rows) > most_for_newton)
            return solve_by_coordinates(run, solver, penalty, tolerance, most_sweeps, components);
    }
    return solve_by_newton(run, solver, penalty, tolerance, components);
}
