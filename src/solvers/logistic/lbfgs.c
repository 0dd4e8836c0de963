/* L-BFGS (Nocedal, 1980) that starts each update from the basis's approximate Hessian, which is
 * renewed at growing intervals. Margins are linear in the weights, so a line search needs no
 * product with the data and can afford to be nearly exact. */
#include "solvers/logistic/lbfgs.h"

#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { HISTORY = 6, MOST_TRIALS = 60 };

/* A past step, and the change in the gradient that it brought. */
typedef struct secant {
    double *step, *change, product;
} secant;

typedef struct solver {
    weight_basis *basis;
    logistic_loss loss;
    size_t point_length, gradient_length;
    double *point, *gradient, *direction, *work;
    double objective;
    double scale; /* of the inverse of the basis's Hessian */
    secant history[HISTORY];
    size_t steps;
} solver;

static double slope_of(const solver *s, const double *direction, const double *gradient)
{
    return kernels()->vector->dot(direction, gradient, s->gradient_length);
}

static fsp_status allocate(fsp_run *run, solver *s)
{
    FSP_TRY(loss_allocate(run, s->basis->rows.data->rows, s->basis->columns, &s->loss));
    TRY_SCRATCH_ZEROS(run, s->point, s->point_length);
    TRY_SCRATCH(run, s->direction, s->point_length);
    TRY_SCRATCH(run, s->gradient, s->gradient_length);
    TRY_SCRATCH(run, s->work, s->gradient_length);
    for (size_t i = 0; i < HISTORY; i++) {
        TRY_SCRATCH(run, s->history[i].step, s->point_length);
        TRY_SCRATCH(run, s->history[i].change, s->gradient_length);
    }
    return FSP_OK;
}

static double *intercepts_of(const solver *s)
{
    return s->point + s->basis->size * s->basis->columns;
}

static fsp_status start(fsp_run *run, solver *s, const double *intercepts)
{
    memcpy(intercepts_of(s), intercepts, s->basis->columns * sizeof *intercepts);
    FSP_TRY(loss_start(run, &s->loss, intercepts, &s->objective));
    return basis_gradient(run, s->basis, s->point, s->loss.residuals, s->gradient);
}

static void choose_direction(fsp_run *run, solver *s)
{
    size_t known = min_size(s->steps, HISTORY);
    double shares[HISTORY];
    for (size_t j = 0; j < s->gradient_length; j++)
        s->work[j] = -s->gradient[j];
    for (size_t age = 0; age < known; age++) {
        const secant *past = &s->history[(s->steps - 1 - age) % HISTORY];
        shares[age] = slope_of(s, past->step, s->work) / past->product;
        add_multiple(-shares[age], past->change, s->gradient_length, s->work);
    }
    for (size_t j = 0; j < s->gradient_length; j++)
        s->work[j] *= s->scale;
    basis_solve(run, s->basis, s->work, s->direction);
    for (size_t age = known; age-- > 0;) {
        const secant *past = &s->history[(s->steps - 1 - age) % HISTORY];
        double share = shares[age] - slope_of(s, s->direction, past->change) / past->product;
        add_multiple(share, past->step, s->point_length, s->direction);
    }
}

/* Newton's method on the step, inside a bracket. The step is 0 if rounding hides any gain. */
static fsp_status search_line(fsp_run *run, solver *s, double *step)
{
    const double flat_enough = 0.25;
    double first_slope = slope_of(s, s->direction, s->gradient);
    double penalty = basis_dot(s->basis, s->point, s->point) / 2;
    double cross = basis_dot(s->basis, s->direction, s->point);
    double square = basis_dot(s->basis, s->direction, s->direction);
    double low = 0, high = INFINITY, t = 1;
    *step = 0;
    for (size_t trial = 0; trial < MOST_TRIALS && first_slope < 0; trial++) {
        line_point at;
        FSP_TRY(loss_at(run, &s->loss, t, &at));
        double value = at.value + penalty + t * (cross + t * square / 2);
        double slope = at.slope + cross + t * square;
        if (fabs(slope) <= -flat_enough * first_slope && value <= s->objective * (1 + 1e-12)) {
            s->objective = value;
            *step = t;
            break;
        }
        *(slope < 0 ? &low : &high) = t;
        double next = t - slope / (at.curvature + square);
        t = next > low && next < fmin(high, 8 * t) ? next : fmin((low + high) / 2, 8 * t);
    }
    return FSP_OK;
}

static fsp_status take_step(fsp_run *run, solver *s, double step)
{
    matrix margins = s->loss.margins;
    secant *newest = &s->history[s->steps++ % HISTORY];
    for (size_t j = 0; j < s->point_length; j++) {
        newest->step[j] = step * s->direction[j];
        s->point[j] += newest->step[j];
    }
    add_multiple(step, s->loss.direction.values, margins.rows * margins.columns, margins.values);
    double *before = s->gradient;
    s->gradient = newest->change;
    newest->change = before;
    FSP_TRY(basis_gradient(run, s->basis, s->point, s->loss.residuals, s->gradient));
    for (size_t j = 0; j < s->gradient_length; j++)
        before[j] = s->gradient[j] - before[j];
    newest->product = slope_of(s, newest->step, newest->change);
    s->scale *= sqrt(step);
    return FSP_OK;
}

/* The gains of the last two windows of iterations are continued as a geometric series. */
static bool has_settled(const double *objectives, size_t steps, double tolerance)
{
    const double caution = 3, slowest = 0.9;
    size_t window = steps < 8 ? 1 : max_size(2, steps / 6);
    if (steps < 3)
        return false;
    double earlier = objectives[steps - 2 * window] - objectives[steps - window];
    double later = objectives[steps - window] - objectives[steps];
    double ratio = later < slowest * earlier ? later / earlier : slowest;
    return later * fmax(caution * ratio / (1 - ratio), 0.5) <= tolerance * objectives[steps];
}

static fsp_status iterate(fsp_run *run, solver *s, const logistic_problem *problem, bool *converged)
{
    double *objectives;
    TRY_SCRATCH(run, objectives, problem->most_iterations + 1);
    objectives[0] = s->objective;
    *converged = false;
    for (size_t renewal = 0; !*converged && s->steps < problem->most_iterations;) {
        arena mark = run->scratch;
        FSP_TRY(run_poll(run));
        if (s->steps == renewal) {
            FSP_TRY(basis_set_curvatures(run, s->basis, s->loss.curvatures));
            s->scale = 1;
            renewal = max_size(5, 5 * renewal);
        }
        double step;
        choose_direction(run, s);
        FSP_TRY(basis_margins(run, s->basis, s->direction, s->loss.direction));
        FSP_TRY(search_line(run, s, &step));
        if (step == 0) {
            double promised = fabs(slope_of(s, s->direction, s->gradient));
            *converged = promised <= problem->tolerance * s->objective;
            break;
        }
        FSP_TRY(take_step(run, s, step));
        objectives[s->steps] = s->objective;
        *converged = has_settled(objectives, s->steps, problem->tolerance);
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

fsp_status logistic_solve(fsp_run *run, weight_basis *basis, const logistic_problem *problem,
                          logistic_solution *solution)
{
    solver s = {.basis = basis,
                .loss = {.labels = problem->labels, .weights = problem->weights, .c = problem->c},
                .point_length = basis_point_length(basis),
                .gradient_length = basis_gradient_length(basis)};
    FSP_TRY(allocate(run, &s));
    FSP_TRY(start(run, &s, problem->intercepts));
    FSP_TRY(iterate(run, &s, problem, &solution->converged));
    solution->intercepts = intercepts_of(&s);
    solution->objective = s.objective;
    solution->iterations = s.steps;
    return basis_weights(run, basis, s.point, &solution->weights);
}
