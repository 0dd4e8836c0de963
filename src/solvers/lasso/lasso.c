/* An active-set method. With the signs s of the active weights fixed the objective is quadratic,
 * and Newton's step solves X'X step = pulls - mu s. A round admits the features whose pull most
 * exceeds mu and follows that step, dropping each weight that reaches zero on the way. The Cholesky
 * factor is updated, never recomputed. The residual, shrunk until no pull exceeds mu, is a dual
 * point and bounds the optimum from below. */
#include "solvers/lasso/lasso.h"

#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { BATCH = 16 }; /* features admitted in a round */

fsp_status lasso_problem_new(fsp_run *run, const regression *fit, lasso_problem *problem)
{
    const size_t strip = 64, rows = fit->targets.rows, features = fit->correlations.columns;
    *problem = (lasso_problem){fit, .by_gram = features <= 4 * rows};
    column_set all = {.count = features};
    TRY_SCRATCH(run, all.indices, features);
    for (size_t j = 0; j < features; j++)
        all.indices[j] = (int32_t)j;
    if (problem->by_gram) {
        FSP_TRY(design_cache(run, fit->x, all));
        problem->features = fit->x->gram;
        return FSP_OK;
    }
    FSP_TRY(matrix_new(run, features, rows, &problem->features));
    for (size_t first = 0; first < features; first += strip) {
        arena mark = run->scratch;
        column_set some = {all.indices + first, min_size(strip, features - first)};
        matrix tile;
        FSP_TRY(design_gather(run, fit->x, some, &tile));
        for (size_t j = 0; j < some.count; j++)
            for (size_t i = 0; i < rows; i++)
                matrix_row(problem->features, first + j)[i] = matrix_row(tile, i)[j];
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static size_t most_active(const lasso_problem *problem)
{
    return min_size(problem->regression->targets.rows, problem->features.rows) + 1;
}

/* Makes room for another round. Most directions use few features, so the factor starts small. */
static fsp_status grow_factor(fsp_run *run, lasso *solver)
{
    matrix old = solver->factor;
    size_t most = most_active(solver->problem), size = min_size(most, 2 * (solver->count + BATCH));
    if (old.rows >= min_size(most, solver->count + BATCH))
        return FSP_OK;
    FSP_TRY(matrix_new(run, size, size, &solver->factor));
    for (size_t i = 0; i < solver->count; i++)
        memcpy(matrix_row(solver->factor, i) + i, matrix_row(old, i) + i,
               (solver->count - i) * sizeof *old.values);
    return FSP_OK;
}

fsp_status lasso_new(fsp_run *run, const lasso_problem *problem, size_t target, lasso *solver)
{
    const regression *fit = problem->regression;
    size_t rows = fit->targets.rows, features = fit->correlations.columns;
    size_t capacity = most_active(problem);
    *solver = (lasso){problem, .correlations = matrix_row(fit->correlations, target)};
    for (size_t i = 0; i < rows; i++)
        solver->target_square += pow(matrix_row(fit->targets, i)[target], 2);
    for (size_t j = 0; j < features; j++)
        solver->mu = fmax(solver->mu, fabs(solver->correlations[j]));
    TRY_SCRATCH_ZEROS(run, solver->weights, features);
    TRY_COPY(run, &run->scratch, solver->pulls, solver->correlations, features);
    TRY_SCRATCH(run, solver->active, capacity);
    TRY_SCRATCH(run, solver->half_step, capacity);
    TRY_SCRATCH(run, solver->work, rows + 1);
    return FSP_OK;
}

static double feature_product(const lasso_problem *problem, size_t a, size_t b)
{
    matrix x = problem->features;
    return problem->by_gram ? matrix_row(x, a)[b]
                            : kernels()->vector->dot(matrix_row(x, a), matrix_row(x, b), x.columns);
}

static void update_pulls(lasso *solver)
{
    matrix x = solver->problem->features;
    bool by_gram = solver->problem->by_gram;
    memcpy(solver->pulls, solver->correlations, x.rows * sizeof *solver->pulls);
    double *sum = by_gram ? solver->pulls : memset(solver->work, 0, x.columns * sizeof *sum);
    for (size_t i = 0; i < solver->count; i++) {
        size_t j = solver->active[i].feature;
        add_multiple(-solver->weights[j], matrix_row(x, j), x.columns, sum);
    }
    const vector_kernels *vector = kernels()->vector;
    for (size_t j = 0; !by_gram && j < x.rows; j++)
        solver->pulls[j] += vector->dot(matrix_row(x, j), sum, x.columns);
}

static void measure(lasso *solver)
{
    double largest = solver->mu, with_target = solver->target_square, with_fit = 0, length = 0;
    for (size_t j = 0; j < solver->problem->features.rows; j++)
        largest = fabs(solver->pulls[j]) > largest ? fabs(solver->pulls[j]) : largest;
    for (size_t i = 0; i < solver->count; i++) {
        size_t j = solver->active[i].feature;
        with_target -= solver->weights[j] * solver->correlations[j];
        with_fit += solver->weights[j] * solver->pulls[j];
        length += fabs(solver->weights[j]);
    }
    double square = with_target - with_fit, scale = solver->mu / largest;
    solver->objective = square / 2 + solver->mu * length;
    solver->bound = scale * with_target - scale * scale * square / 2;
}

/* Overwrites the values with inverse(R') times them. */
static void solve_forward(const lasso *solver, double *values)
{
    for (size_t i = 0; i < solver->count; i++) {
        const double *row = matrix_row(solver->factor, i);
        values[i] /= row[i];
        add_multiple(-values[i], row + i + 1, solver->count - i - 1, values + i + 1);
    }
}

/* A feature in the span of the active ones may only open a round. It gets a tiny pivot, so the step
 * runs along the null direction until it has displaced another. False if the round is full. */
static bool admit(lasso *solver, size_t feature, bool first)
{
    size_t count = solver->count;
    if (count == solver->factor.rows)
        return false;
    double *column = solver->work, square = solver->problem->regression->x->squares[feature];
    for (size_t i = 0; i < count; i++)
        column[i] = feature_product(solver->problem, feature, solver->active[i].feature);
    solve_forward(solver, column);
    double pivot = square - kernels()->vector->dot(column, column, count), least = 1e-12 * square;
    if (pivot < least && !first)
        return false;
    column[count] = sqrt(fmax(pivot, least));
    for (size_t i = 0; i <= count; i++)
        matrix_row(solver->factor, i)[count] = column[i];
    solver->active[solver->count++] = (lasso_member){feature, copysign(1, solver->pulls[feature])};
    return pivot >= least;
}

static void admit_strongest(lasso *solver, double threshold)
{
    size_t best[BATCH + 1], found = 0;
    const double *pulls = solver->pulls;
    for (size_t j = 0; j < solver->problem->features.rows; j++) {
        if (fabs(pulls[j]) <= threshold || solver->weights[j] != 0)
            continue;
        size_t at = found;
        for (; at && fabs(pulls[best[at - 1]]) < fabs(pulls[j]); at--)
            best[at] = best[at - 1];
        best[at] = j;
        found += found < BATCH;
    }
    for (size_t i = 0; i < found; i++)
        if (!admit(solver, best[i], i == 0))
            break;
}

/* Removes a column of R, and rotates pairs of rows to make it triangular again. */
static void drop(lasso *solver, size_t place)
{
    size_t count = --solver->count;
    solver->weights[solver->active[place].feature] = 0;
    memmove(solver->active + place, solver->active + place + 1,
            (count - place) * sizeof *solver->active);
    for (size_t i = 0; i <= count; i++) {
        size_t from = max_size(i, place + 1);
        double *row = matrix_row(solver->factor, i) + from;
        memmove(row - 1, row, (count + 1 - from) * sizeof *row);
    }
    for (size_t i = place; i < count; i++) {
        double *upper = matrix_row(solver->factor, i), *lower = matrix_row(solver->factor, i + 1);
        double length = sqrt(upper[i] * upper[i] + lower[i] * lower[i]);
        double cosine = upper[i] / length, sine = lower[i] / length, *half = solver->half_step + i;
#pragma omp simd
        for (size_t j = i; j < count; j++) {
            double above = upper[j];
            upper[j] = cosine * above + sine * lower[j];
            lower[j] = cosine * lower[j] - sine * above;
        }
        double above = half[0];
        half[0] = cosine * above + sine * half[1];
        half[1] = cosine * half[1] - sine * above;
    }
}

/* Follows Newton's step to its end (true), or until a weight reaches zero and is dropped. */
static bool advance(lasso *solver)
{
    const vector_kernels *vector = kernels()->vector;
    size_t count = solver->count, blocking = count;
    double *step = solver->work, reach = 1;
    for (size_t i = count; i--;) {
        const double *row = matrix_row(solver->factor, i) + i;
        step[i] = solver->half_step[i] - vector->dot(row + 1, step + i + 1, count - i - 1);
        step[i] /= row[0];
        double sign = solver->active[i].sign,
               room = fabs(solver->weights[solver->active[i].feature]);
        if (-sign * step[i] * reach > room) {
            reach = room / fabs(step[i]);
            blocking = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        solver->weights[solver->active[i].feature] += reach * step[i];
        solver->half_step[i] *= 1 - reach;
    }
    if (blocking < count)
        drop(solver, blocking);
    return blocking == count;
}

static void minimise_on_active(lasso *solver)
{
    for (size_t i = 0; i < solver->count; i++)
        solver->half_step[i] =
            solver->pulls[solver->active[i].feature] - solver->mu * solver->active[i].sign;
    solve_forward(solver, solver->half_step);
    while (!advance(solver))
        ;
    for (size_t i = solver->count; i--;)
        if (solver->weights[solver->active[i].feature] == 0)
            drop(solver, i);
    update_pulls(solver);
    measure(solver);
}

static fsp_status descend(fsp_run *run, lasso *solver, double mu, double tolerance)
{
    const double rounding = 1e-12; /* so that a copy of an active feature stays out */
    const int patience = 3;
    solver->mu = mu;
    minimise_on_active(solver);
    double lowest = solver->objective;
    for (int stalls = 0; stalls < patience;) {
        FSP_TRY(run_poll(run));
        FSP_TRY(grow_factor(run, solver));
        admit_strongest(solver, mu * (1 + rounding));
        minimise_on_active(solver);
        if (solver->bound >= (1 - tolerance) * solver->objective)
            break;
        stalls = solver->objective < lowest ? 0 : stalls + 1;
        lowest = fmin(lowest, solver->objective);
    }
    return FSP_OK;
}

fsp_status lasso_solve(fsp_run *run, lasso *solver, double mu, double tolerance)
{
    /* Rough solutions on the way down keep features from entering only to leave again. */
    const double factor = 0.4, rough = 0.1;
    while (factor * solver->mu > 1.5 * mu)
        FSP_TRY(descend(run, solver, factor * solver->mu, rough));
    return descend(run, solver, mu, tolerance);
}
