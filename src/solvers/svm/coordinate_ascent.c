/* Moves one coefficient at a time, in random order, and keeps the weight vector up to date, so a
 * move costs what its row stores (Hsieh et al., 2008). Coefficients that rest at a bound are set
 * aside. One coefficient cannot move alone while sum(b) = 0, so that constraint is met by the
 * method of multipliers: the objective loses bias sum(b) + stiffness sum(b)^2 / 2, and the bias is
 * corrected after each pass. */
#include "solvers/svm/coordinate_ascent.h"

#include "base/random.h"
#include "base/sort.h"

enum { MOST_PASSES = 2000 /* in work; a pass over few coefficients counts for less */ };

typedef struct ascent {
    const svm_points *points;
    const svm_problem *problem;
    point_sum weights;
    double bias, stiffness;
    size_t *order, active, moves;
} ascent;

/* Returns the range of the slopes along which coefficients could move. Those that lie against a
 * bound with a slope outside `last` are set aside. */
static value_range pass(ascent *job, value_range last)
{
    const svm_problem *problem = job->problem;
    const sparse_points *sparse = &job->points->sparse;
    value_range slopes = {0, 0};
    size_t kept = 0;
    for (size_t k = 0; k < job->active; k++) {
        size_t i = job->order[k], row = problem->rows[i];
        double limit = problem->limits[i], now = problem->coefficients[i];
        double low = limit < 0 ? limit : 0, high = limit - low;
        double slope = svm_label(problem, i) - point_sum_dot(sparse, &job->weights, row) -
                       job->bias - job->stiffness * job->weights.factors;
        bool blocked = slope < 0 ? now == low : now == high;
        if (blocked && (slope < last.low || slope > last.high))
            continue;
        job->order[k] = job->order[kept];
        job->order[kept++] = i;
        if (blocked)
            continue;
        slopes.low = slope < slopes.low ? slope : slopes.low;
        slopes.high = slope > slopes.high ? slope : slopes.high;
        double moved = now + slope / (job->points->norms[row] + job->stiffness);
        problem->coefficients[i] = moved < low ? low : moved > high ? high : moved;
        point_sum_add(sparse, row, problem->coefficients[i] - now, &job->weights);
        job->moves++;
    }
    job->active = kept;
    job->bias += job->stiffness * job->weights.factors;
    return slopes;
}

static fsp_status ascend(fsp_run *run, ascent *job, double tolerance)
{
    const value_range everything = {-INFINITY, INFINITY};
    size_t count = job->problem->count;
    random_stream stream = {0}; /* the optimum does not depend on the order, so it needs no seed */
    value_range last = everything;
    double aim = 0.1; /* when it is reached, all coefficients are looked at again */
    for (size_t work = 0; work < MOST_PASSES * count; work += job->active + 1) {
        FSP_TRY(run_poll(run));
        bool whole = job->active == count;
        random_shuffle(&stream, job->order, job->active);
        last = pass(job, last);
        double violation = last.high - last.low;
        if (whole && violation <= tolerance)
            break;
        if (violation <= fmax(aim, tolerance)) {
            aim = violation / 10;
            job->active = count;
        }
    }
    return FSP_OK;
}

/* Shrinks the coefficients on the heavier side until sum(b) = 0: the free ones, if they suffice. */
static void balance(ascent *job)
{
    const svm_problem *problem = job->problem;
    double excess = 0, all = 0, of_free = 0;
    for (size_t i = 0; i < problem->count; i++)
        excess += problem->coefficients[i];
    for (size_t i = 0; i < problem->count; i++)
        if (problem->coefficients[i] * excess > 0) {
            all += problem->coefficients[i];
            of_free += svm_is_free(problem, i) ? problem->coefficients[i] : 0;
        }
    bool only_free = fabs(of_free) >= fabs(excess);
    for (size_t i = 0; i < problem->count; i++)
        if (problem->coefficients[i] * excess > 0 && (!only_free || svm_is_free(problem, i))) {
            double step = -problem->coefficients[i] * fmin(excess / (only_free ? of_free : all), 1);
            problem->coefficients[i] += step;
            point_sum_add(&job->points->sparse, problem->rows[i], step, &job->weights);
        }
}

fsp_status svm_coordinate_ascent(fsp_run *run, const svm_points *points, double tolerance,
                                 const svm_problem *problem, size_t *iterations)
{
    const double share_of_norm = 0.05;
    ascent job = {points, problem, .stiffness = 1e-100, .active = problem->count};
    FSP_TRY(point_sum_new(run, &points->sparse, &job.weights));
    TRY_SCRATCH(run, job.order, problem->count);
    for (size_t i = 0; i < problem->count; i++) {
        job.order[i] = i;
        job.stiffness += share_of_norm * points->norms[problem->rows[i]] / (double)problem->count;
    }
    FSP_TRY(ascend(run, &job, tolerance));
    balance(&job);
    for (size_t i = 0; i < problem->count; i++)
        problem->residuals[i] =
            svm_label(problem, i) - point_sum_dot(&points->sparse, &job.weights, problem->rows[i]);
    *iterations += job.moves;
    return FSP_OK;
}
