/* The weights are sum_i b_i x_i, where b_i is row i's sign (1 in the second class, else -1) times
 * its cost times its miss: at the optimum, the probability of the wrong class. One miss moves at a
 * time, in random order (Yu, Huang and Lin, 2011). The intercept asks for sum(b) = 0, which is met
 * by the method of multipliers. The duality gap says when to stop. */
#include "solvers/logistic/dual_ascent.h"

#include "base/random.h"
#include "data/moments.h"
#include "solvers/logistic/loss.h"

#include <math.h>

enum { FIRST_CHECK = 3, MOST_ROUNDS = 20, AHEAD = 4, FAR_AHEAD = 8 };

typedef struct dual_row {
    double signed_cost, norm;
    double miss, logit; /* the miss, and its log odds */
    double unrest;      /* about twice its part of the gap, before its last move */
} dual_row;

typedef struct ascent {
    const sparse_points *points;
    double square_unit; /* turns products of points into those of rows */
    dual_row *rows;
    size_t count, *order;
    point_sum weights;
    double intercept, stiffness; /* margins gain intercept + stiffness sum(b) */
    double give;                 /* about how far sum(b) falls if the intercept rises by 1 */
    logistic_loss loss;
    random_stream stream; /* the optimum does not depend on the order, so it needs no seed */
} ascent;

fsp_status dual_rows_of(fsp_run *run, const fsp_data *data, dual_rows *rows)
{
    FSP_TRY(column_means(run, data, &rows->mean));
    TRY_SCRATCH(run, rows->norms, data->rows);
    return sparse_points_of(run, data, rows->mean, &rows->points, &rows->unit, rows->norms);
}

/* Roughly solves logit + offset + slope miss = 0. That is convex below a logit of 0 and concave
 * above, so Newton's method is safe if it stays on the root's side. */
static void solve_row(dual_row *row, double offset, double slope)
{
    enum { MOST_STEPS = 50 };
    const double small_step = 0.5;
    bool below = offset + slope / 2 > 0;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        double step =
            (row->logit + offset + slope * row->miss) / (1 + slope * row->miss * (1 - row->miss));
        double next = row->logit - step;
        row->logit = (next < 0) == below ? next : 0;
        row->miss = 1 / (1 + exp(-row->logit));
        if (!(fabs(step) > small_step))
            break;
    }
}

static double product_with(const ascent *job, size_t i)
{
    return job->square_unit * point_sum_dot(job->points, &job->weights, i);
}

/* Moves a miss a little past its best place. */
static void move(ascent *job, size_t i)
{
    const double overshoot = 1.3; /* successive over-relaxation */
    dual_row *row = &job->rows[i];
    double margin = product_with(job, i) + job->intercept + job->stiffness * job->weights.factors;
    double cost = fabs(row->signed_cost), lead = copysign(1, row->signed_cost) * margin;
    double before = row->miss, error = before > 0 ? row->logit + lead : 1;
    double slope = cost * (row->norm + job->stiffness) / overshoot;
    solve_row(row, lead - slope * before, slope);
    point_sum_add(job->points, i, row->signed_cost * (row->miss - before), &job->weights);
    row->unrest = cost * fabs((row->miss - before) * error);
}

/* Over the first `count` rows in the order. */
static void pass(ascent *job, size_t count)
{
    random_shuffle(&job->stream, job->order, count);
    for (size_t k = 0; k < count; k++) {
        if (k + FAR_AHEAD < count)
            point_prefetch_place(job->points, job->order[k + FAR_AHEAD]);
        if (k + AHEAD < count) {
            point_prefetch(job->points, job->order[k + AHEAD]);
            __builtin_prefetch(&job->rows[job->order[k + AHEAD]]);
        }
        move(job, job->order[k]);
    }
    job->intercept += job->stiffness * job->weights.factors;
}

/* Brings those of the first `count` rows whose unrest is more than `least` to the front. */
static size_t keep_restless(ascent *job, size_t count, double least)
{
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        size_t i = job->order[k];
        job->order[k] = job->order[kept];
        job->order[kept] = i;
        kept += job->rows[i].unrest > least;
    }
    return kept;
}

/* Most of the gap lies in a few rows, such as near copies, that keep undoing each other's moves. So
 * a pass over all rows is followed by about as much work on those. */
static void run_round(ascent *job)
{
    const double firmness = 30, share_of_mean = 0.1;
    job->stiffness = firmness / job->give;
    pass(job, job->count);
    double unrest = 0, give = 0;
    for (size_t i = 0; i < job->count; i++) {
        const dual_row *row = &job->rows[i];
        double curvature = fabs(row->signed_cost) * row->miss * (1 - row->miss);
        give += curvature / (1 + curvature * row->norm);
        unrest += row->unrest;
    }
    job->give = give;
    double least = share_of_mean * unrest / (double)job->count;
    for (size_t count = job->count, visits = 0; count > 0 && visits < job->count; visits += count) {
        count = keep_restless(job, count, least);
        pass(job, count);
    }
}

/* The objective, and the share of it by which it may exceed its minimum. */
static fsp_status measure(fsp_run *run, const ascent *job, double *objective, double *gap)
{
    const double caution = 10;
    double square = 0, entropy = 0, excess = job->weights.factors;
    for (size_t i = 0; i < job->count; i++) {
        const dual_row *row = &job->rows[i];
        double product = product_with(job, i), logit = fabs(row->logit);
        double lesser = row->logit < 0 ? row->miss : 1 - row->miss;
        job->loss.margins.values[i] = product + job->intercept;
        square += row->signed_cost * row->miss * product;
        entropy += fabs(row->signed_cost) * (lesser * logit - log(1 - lesser));
    }
    line_point loss;
    FSP_TRY(loss_at(run, &job->loss, 0, &loss));
    *objective = loss.value + square / 2;
    double bound =
        entropy - square / 2 - excess * job->intercept - caution * excess * excess / job->give;
    *gap = fabs(1 - bound / *objective);
    return FSP_OK;
}

static fsp_status start(fsp_run *run, const dual_rows *rows, const logistic_problem *problem,
                        ascent *job)
{
    const double far_below = -40, typical_curvature = 0.1;
    double unused;
    FSP_TRY(loss_allocate(run, job->count, 1, &job->loss));
    FSP_TRY(loss_start(run, &job->loss, problem->intercepts, &unused));
    FSP_TRY(point_sum_new(run, job->points, &job->weights));
    TRY_SCRATCH(run, job->rows, job->count);
    TRY_SCRATCH(run, job->order, job->count);
    for (size_t i = 0; i < job->count; i++) {
        double cost = problem->weights ? problem->c * problem->weights[i] : problem->c;
        double norm = job->square_unit * rows->norms[i], curvature = typical_curvature * cost;
        job->rows[i] = (dual_row){problem->labels[i] ? cost : -cost, norm, .logit = far_below};
        job->order[i] = i;
        job->give += curvature / (1 + curvature * norm);
    }
    return FSP_OK;
}

/* The gap is measured when its pace so far says that it should be small enough. */
static fsp_status ascend(fsp_run *run, ascent *job, const logistic_problem *problem,
                         logistic_solution *solution)
{
    double most = (double)min_size(MOST_ROUNDS, problem->most_iterations);
    for (double due = FIRST_CHECK; due <= most;) {
        for (; (double)solution->iterations < due; solution->iterations++) {
            FSP_TRY(run_poll(run));
            run_round(job);
        }
        double gap;
        FSP_TRY(measure(run, job, &solution->objective, &gap));
        solution->converged = gap <= problem->tolerance;
        if (solution->converged || !(gap < 1))
            break;
        due = fmax(due + 1, floor(due * log(problem->tolerance) / log(gap)));
    }
    return FSP_OK;
}

fsp_status logistic_dual_ascent(fsp_run *run, const dual_rows *rows,
                                const logistic_problem *problem, logistic_solution *solution)
{
    const sparse_points *points = &rows->points;
    ascent job = {
        .points = points,
        .square_unit = rows->unit * rows->unit,
        .count = points->excess.rows,
        .intercept = problem->intercepts[0],
        .loss = {.labels = problem->labels, .weights = problem->weights, .c = problem->c}};
    *solution = (logistic_solution){0};
    FSP_TRY(start(run, rows, problem, &job));
    FSP_TRY(ascend(run, &job, problem, solution));
    if (!solution->converged)
        return FSP_OK;
    double *weights = job.weights.excess, *intercept;
    for (size_t j = 0; j < points->excess.features; j++)
        weights[j] = rows->unit * (weights[j] - job.weights.factors * points->mean[j]);
    TRY_COPY(run, &run->scratch, intercept, &job.intercept, 1);
    solution->weights = matrix_of(weights, 1, points->excess.features);
    solution->intercepts = intercept;
    return FSP_OK;
}
