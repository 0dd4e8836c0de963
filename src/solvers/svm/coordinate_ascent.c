/* Moves one coefficient at a time, in random order, and keeps the weight vector up to date, so a
 * move costs what its row stores (Hsieh et al., 2008). Coefficients that rest at a bound are set
 * aside. One coefficient cannot move alone while sum(b) = 0, so that constraint is met by the
 * method of multipliers: the objective loses bias sum(b) + stiffness sum(b)^2 / 2, and the bias is
 * corrected after each pass. */
#include "solvers/svm/coordinate_ascent.h"

#include "base/random.h"

enum { MOST_PASSES = 2000, EXTRA_PASSES = 10 }; /* in work: a short pass counts for less */
enum { AHEAD = 4, FAR_AHEAD = 8 };

typedef struct ascent {
    const svm_points *points;
    const svm_problem *problem;
    point_sum weights;
    double bias, stiffness;
    size_t *order, visits, moves;
    random_stream stream; /* the optimum does not depend on the order, so it needs no seed */
} ascent;

/* Moves a coefficient a little past its best place. Returns the size of its slope, negated if a
 * bound stops it from following that at all. */
static double move(ascent *job, size_t i)
{
    const double overshoot = 1.5; /* successive over-relaxation */
    const svm_problem *problem = job->problem;
    size_t row = problem->rows[i];
    double limit = problem->limits[i], now = problem->coefficients[i];
    double low = limit < 0 ? limit : 0, high = limit - low;
    double slope = svm_label(problem, i) - point_sum_dot(&job->points->sparse, &job->weights, row) -
                   job->bias - job->stiffness * job->weights.factors;
    if (slope < 0 ? now == low : now == high)
        return -fabs(slope);
    double moved = now + overshoot * slope / (job->points->norms[row] + job->stiffness);
    problem->coefficients[i] = moved < low ? low : moved > high ? high : moved;
    point_sum_add(&job->points->sparse, row, problem->coefficients[i] - now, &job->weights);
    job->moves++;
    return fabs(slope);
}

/* Asks for all that a move reads but its row's values. */
static inline __attribute__((always_inline)) void prefetch_variable(const ascent *job, size_t i)
{
    size_t row = job->problem->rows[i];
    point_prefetch_place(&job->points->sparse, row);
    __builtin_prefetch(&job->points->norms[row]);
    __builtin_prefetch(&job->problem->limits[i]);
    __builtin_prefetch(&job->problem->coefficients[i]);
}

/* Moves the first `count` coefficients in the order. Those for which `move` gives more than `least`
 * are brought to its front, and counted instead. Returns the most that it gave. */
static double pass(ascent *job, size_t *count, double least)
{
    double steepest = 0;
    size_t kept = 0;
    random_shuffle(&job->stream, job->order, *count);
    for (size_t k = 0; k < *count; k++) {
        if (k + FAR_AHEAD < *count)
            prefetch_variable(job, job->order[k + FAR_AHEAD]);
        if (k + AHEAD < *count)
            point_prefetch(&job->points->sparse, job->problem->rows[job->order[k + AHEAD]]);
        size_t i = job->order[k];
        double slope = move(job, i);
        steepest = slope > steepest ? slope : steepest;
        job->order[k] = job->order[kept];
        job->order[kept] = i;
        kept += slope > least;
    }
    job->visits += *count + 1;
    *count = kept;
    return steepest;
}

/* A few coefficients, such as those of near copies, keep undoing each other's moves. So each pass
 * is followed by up to several times its work on those that stay steep. */
static void pass_over_steep(ascent *job, size_t count, double least)
{
    size_t end = job->visits + EXTRA_PASSES * count;
    while (count > 0 && job->visits < end)
        pass(job, &count, least);
}

static fsp_status ascend(fsp_run *run, ascent *job, double tolerance)
{
    size_t count = job->problem->count, active = count;
    double steepest = INFINITY;
    double aim = 0.05; /* when it is reached, all coefficients are looked at again */
    while (job->visits < MOST_PASSES * count) {
        FSP_TRY(run_poll(run));
        bool whole = active == count;
        steepest = pass(job, &active, -steepest / 3);
        job->bias += job->stiffness * job->weights.factors;
        if (whole && steepest <= tolerance / 2)
            break;
        pass_over_steep(job, active, steepest / 50);
        if (steepest <= fmax(aim, tolerance / 2)) {
            aim = steepest / 10;
            active = count;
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
    const double share_of_norm = 0.02;
    ascent job = {points, problem, .stiffness = 1e-100};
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
