/* Cyclic coordinate descent, a margin at a time. Row i's Hessian is s (diag(p) - p p'), for its
 * probabilities p and sample weight s. So the other margins reach one only through p'(the change
 * in the margins), and the exact Hessian costs no more than its diagonal. A margin's intercept
 * follows each weight at once, which centres the columns without filling them in. Every few sweeps
 * the weights are extrapolated (Anderson, 1965; Bertrand and Massias, 2021). */
#include "solvers/elastic_net/newton_step.h"

#include "linalg/triangles.h"

#include <string.h>

enum { CYCLE = 4, MOST_CYCLES = 100 };

/* The change in the margins that some values of the set make. */
typedef struct margin_change {
    matrix by_margin; /* a row per margin */
    double *expected; /* p' times it, for each row of the data */
} margin_change;

typedef struct quadratic {
    const working_set *set;
    net_penalty penalty;
    size_t rows, margins, count, length; /* weights, and those with the intercepts */
    /* A row per margin. With one margin nothing is coupled, and its probabilities stay 0. */
    matrix slopes, curvatures, probabilities;
    double *costs, *total_curvatures;
    weighted_moments *moments; /* of each weight's column, once it has moved */
    double *values;
    margin_change change, trial;
    double *before, *after; /* the model's slopes by one margin, around its sweep */
} quadratic;

static fsp_status change_new(fsp_run *run, const quadratic *q, margin_change *change)
{
    change->by_margin = matrix_of(NULL, q->margins, q->rows);
    TRY_SCRATCH_ZEROS(run, change->by_margin.values, q->margins * q->rows);
    TRY_SCRATCH_ZEROS(run, change->expected, q->rows);
    return FSP_OK;
}

static fsp_status allocate(fsp_run *run, quadratic *q)
{
    FSP_TRY(matrix_new(run, q->margins, q->rows, &q->slopes));
    FSP_TRY(matrix_new(run, q->margins, q->rows, &q->curvatures));
    FSP_TRY(matrix_new(run, q->margins, q->rows, &q->probabilities));
    TRY_SCRATCH(run, q->costs, q->rows);
    TRY_SCRATCH_ZEROS(run, q->total_curvatures, q->margins);
    TRY_SCRATCH_ZEROS(run, q->moments, q->count);
    TRY_SCRATCH(run, q->before, q->rows);
    TRY_SCRATCH(run, q->after, q->rows);
    FSP_TRY(change_new(run, q, &q->change));
    return change_new(run, q, &q->trial);
}

/* A row that is badly wrong has a slope but hardly any curvature. Damping keeps its pull finite. */
static void expand_loss(const logistic_loss *loss, const quadratic *q)
{
    const double damping = 1e-4, least = 1e-150;
    for (size_t i = 0; i < q->rows; i++) {
        q->costs[i] = loss->weights ? loss->c * loss->weights[i] : loss->c;
        double inverse = q->costs[i] > least ? 1 / q->costs[i] : 0;
        for (size_t m = 0; m < q->margins; m++) {
            double slope = matrix_row(loss->residuals, i)[m], miss = fabs(slope) * inverse;
            double curvature = fabs(slope) * (1 - miss + damping) + least;
            double probability = (size_t)loss->labels[i] == m ? 1 - miss : miss;
            matrix_row(q->slopes, m)[i] = slope;
            matrix_row(q->curvatures, m)[i] = curvature;
            matrix_row(q->probabilities, m)[i] = q->margins > 1 ? probability : 0;
            q->total_curvatures[m] += curvature;
        }
    }
}

/* Writes the model's slopes by margin m, and returns their sum. */
static double model_slopes(const quadratic *q, const margin_change *change, size_t m,
                           double *restrict result)
{
    const double *slopes = matrix_row(q->slopes, m), *curvatures = matrix_row(q->curvatures, m);
    const double *p = matrix_row(q->probabilities, m), *own = matrix_row(change->by_margin, m);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < q->rows; i++) {
        double others = change->expected[i] - p[i] * own[i];
        result[i] = slopes[i] + curvatures[i] * own[i] - q->costs[i] * p[i] * others;
        sum += result[i];
    }
    return sum;
}

/* Reads the change in margin m from the change in its slopes. */
static void record_sweep(const quadratic *q, size_t m, double intercept_step)
{
    const double *curvatures = matrix_row(q->curvatures, m), *p = matrix_row(q->probabilities, m);
    double *own = matrix_row(q->change.by_margin, m);
#pragma omp simd
    for (size_t i = 0; i < q->rows; i++) {
        double step = (q->after[i] - q->before[i]) / curvatures[i] + intercept_step;
        own[i] += step;
        q->change.expected[i] += p[i] * step;
    }
    q->values[q->count + m] += intercept_step;
}

/* Returns the gain. Weights that are 0 mostly stay so, and are visited only `with_zeros`. */
static double sweep_margin(const quadratic *q, size_t m, bool with_zeros)
{
    const double *curvatures = matrix_row(q->curvatures, m), total = q->total_curvatures[m];
    double pull = model_slopes(q, &q->change, m, q->before), gain = pull * pull / (2 * total);
    memcpy(q->after, q->before, q->rows * sizeof *q->after);
    for (size_t k = q->set->starts[m]; k < q->set->starts[m + 1]; k++) {
        double weight = q->values[k];
        if (weight == 0 && !with_zeros)
            continue;
        const data_column *column = q->set->columns[k];
        weighted_moments *moments = &q->moments[k];
        if (moments->squares == 0)
            *moments = column_weighted_moments(column, curvatures, total);
        double slope = column_dot(column, q->after) - pull * moments->mean;
        double aim = moments->squares * weight - slope, excess = fabs(aim) - q->penalty.l1;
        double curvature = moments->squares + q->penalty.l2;
        double moved = excess > 0 && curvature > 0 ? copysign(excess, aim) / curvature : 0;
        double step = moved - weight;
        if (step == 0)
            continue;
        column_add_weighted(column, step, curvatures, q->after);
        pull += step * total * moments->mean;
        q->values[k] = moved;
        gain += penalty_of(q->penalty, weight) - penalty_of(q->penalty, moved) -
                step * (slope + step * moments->squares / 2);
    }
    record_sweep(q, m, -pull / total);
    return gain;
}

static void change_at(const quadratic *q, const double *values, const margin_change *change)
{
    const double *start = q->set->values;
    memset(change->expected, 0, q->rows * sizeof *change->expected);
    for (size_t m = 0; m < q->margins; m++) {
        double *own = matrix_row(change->by_margin, m);
        for (size_t i = 0; i < q->rows; i++)
            own[i] = values[q->count + m] - start[q->count + m];
        for (size_t k = q->set->starts[m]; k < q->set->starts[m + 1]; k++)
            if (values[k] != start[k])
                column_add(q->set->columns[k], values[k] - start[k], own);
        for (size_t i = 0; i < q->rows; i++)
            change->expected[i] += matrix_row(q->probabilities, m)[i] * own[i];
    }
}

/* By how much the model is lower at some values than at the start. */
static double gain_at(const quadratic *q, const double *values, const margin_change *change)
{
    double gain = 0;
    for (size_t k = 0; k < q->count; k++)
        gain += penalty_of(q->penalty, q->set->values[k]) - penalty_of(q->penalty, values[k]);
    for (size_t m = 0; m < q->margins; m++) {
        model_slopes(q, change, m, q->after);
        add_multiple(1, matrix_row(q->slopes, m), q->rows, q->after);
        gain -= kernels()->vector->dot(q->after, matrix_row(change->by_margin, m), q->rows) / 2;
    }
    return gain;
}

/* Finds the mixture of the last sweeps whose step is shortest, each weight's in the units of its
 * column, and writes where that mixture ends. No weight crosses 0, where the penalty bends. */
static bool extrapolate(fsp_run *run, const quadratic *q, matrix steps, double *values)
{
    double products[CYCLE][CYCLE] = {0}, shares[CYCLE], total = 0;
    for (size_t a = 0; a < CYCLE; a++) {
        const double *step = matrix_row(steps, a);
        for (size_t b = 0; b <= a; b++)
            for (size_t k = 0; k < q->count; k++)
                products[a][b] += step[k] * matrix_row(steps, b)[k] * q->moments[k].squares;
        products[a][a] *= 1 + 1e-8;
        shares[a] = 1;
    }
    matrix factor = matrix_of(*products, CYCLE, CYCLE);
    if (!cholesky_factor(run, factor))
        return false;
    cholesky_solve(run, factor, matrix_of(shares, CYCLE, 1));
    for (size_t a = 0; a < CYCLE; a++)
        total += shares[a];
    memcpy(values, q->values, q->length * sizeof *values);
    double earlier = 0;
    for (size_t a = 1; a < CYCLE; a++) {
        earlier += shares[a - 1] / total;
        add_multiple(-earlier, matrix_row(steps, a), q->length, values);
    }
    for (size_t m = 0; m < q->margins; m++)
        for (size_t k = q->set->starts[m]; k < q->set->starts[m + 1]; k++)
            if (values[k] * q->values[k] <= 0) {
                values[q->count + m] += values[k] * q->moments[k].mean;
                values[k] = 0;
            }
    return true;
}

/* Returns the gain, which is 0 if the extrapolation is no better and is dropped. */
static double accelerate(fsp_run *run, quadratic *q, matrix steps, double gained, double *room)
{
    if (!extrapolate(run, q, steps, room))
        return 0;
    change_at(q, room, &q->trial);
    double gain = gain_at(q, room, &q->trial) - gained;
    if (!(gain > 0))
        return 0;
    margin_change dropped = q->change;
    q->change = q->trial;
    q->trial = dropped;
    memcpy(q->values, room, q->length * sizeof *room);
    return gain;
}

static double sweep(const quadratic *q, bool with_zeros, double *step)
{
    double gain = 0;
    memcpy(step, q->values, q->length * sizeof *step);
    for (size_t m = 0; m < q->margins; m++)
        gain += sweep_margin(q, m, with_zeros);
    for (size_t k = 0; k < q->length; k++)
        step[k] = q->values[k] - step[k];
    return gain;
}

static fsp_status descend(fsp_run *run, quadratic *q, double negligible, newton_result *result)
{
    const double small_share = 0.03, slowest = 0.9;
    matrix steps;
    double *room, gained = 0, last_gain = INFINITY;
    FSP_TRY(matrix_new(run, CYCLE, q->length, &steps));
    TRY_SCRATCH(run, room, q->length);
    for (size_t cycle = 0; cycle < MOST_CYCLES; cycle++) {
        FSP_TRY(run_poll(run));
        double earlier = gained;
        for (size_t a = 0; a < CYCLE; a++) {
            double swept = sweep(q, a == 0, matrix_row(steps, a));
            gained += swept;
            /* Near its start, as along a fine path, a step may need less than one cycle. */
            if (cycle == 0 && a > 0 && swept / (1 - slowest) <= negligible) {
                result->gain = gained;
                result->left = swept / (1 - slowest);
                return FSP_OK;
            }
            if (cycle == 0 && a == 0)
                earlier = gained; /* the first sweep says little about the pace of the rest */
        }
        gained += accelerate(run, q, steps, gained, room);
        /* The gains of the last two cycles are continued as a geometric series. */
        double gain = gained - earlier, ratio = fmin(gain / last_gain, slowest);
        result->left = gain * fmax(1, ratio / (1 - ratio));
        last_gain = gain;
        if (!(result->left > fmax(negligible, small_share * gained)))
            break;
    }
    result->gain = gained;
    return FSP_OK;
}

/* After a change t in a margin of curvature h, the model's slope is off by up to about h t^2 / 2.
 * Correcting that could gain its square over 2 h. */
static double model_error(const quadratic *q)
{
    double sum = 0;
    for (size_t m = 0; m < q->margins; m++)
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < q->rows; i++) {
            double t = matrix_row(q->change.by_margin, m)[i] - q->change.expected[i];
            sum += matrix_row(q->curvatures, m)[i] * (t * t) * (t * t);
        }
    return sum / 8;
}

fsp_status newton_step(fsp_run *run, const logistic_loss *loss, net_penalty penalty,
                       const working_set *set, double negligible, newton_result *result)
{
    size_t margins = loss->margins.columns, count = set->starts[margins];
    quadratic q = {set, penalty, loss->margins.rows, margins, count, .length = count + margins};
    TRY_COPY(run, &run->scratch, q.values, set->values, q.length);
    result->target = q.values;
    FSP_TRY(allocate(run, &q));
    expand_loss(loss, &q);
    FSP_TRY(descend(run, &q, negligible, result));
    result->left += model_error(&q);
    for (size_t i = 0; i < q.rows; i++)
        for (size_t m = 0; m < margins; m++)
            matrix_row(loss->direction, i)[m] = matrix_row(q.change.by_margin, m)[i];
    return FSP_OK;
}
