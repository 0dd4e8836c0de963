/* Proximal Newton steps (Lee, Sun and Saunders, 2014) on a working set: the weights that are not 0,
 * and those that the strong rule (Tibshirani et al., 2012) expects to leave 0. A pass over all the
 * data then finds any that the rule missed, and serves the rule of the next problem too. The
 * objective is divided by c, so that the loss and its gradient carry over. */
#include "solvers/elastic_net/path.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "solvers/elastic_net/newton_step.h"

#include <string.h>

enum { AHEAD = 6 };

struct net_path {
    data_column *columns;
    size_t stored;
    /* No residual exceeds its row's weight, so a column's slope is at most its reach, the weighted
     * sum of its values' sizes. Rare words are thus never looked at until the penalty is small. */
    ranked *by_reach;
    size_t reachable; /* so many of the first have a gradient; that of the others is left at 0 */
    logistic_loss loss;
    double loss_value;
    matrix weights, gradient; /* a row per margin; the gradient is the loss's */
    double *intercepts, *centred_intercepts;
    double l1; /* the weights are the solution for this penalty */
    size_t iterations;
};

typedef struct differentiating {
    const net_path *path;
    const ranked *which;
    const double *residuals;
    double total, *gradient;
} differentiating;

static fsp_status differentiate_columns(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const differentiating *job = shared;
    for (size_t k = begin; k < end; k++) {
        if (k + 2 * AHEAD < end) { /* in this order, the columns lie all over memory */
            const data_column *soon = &job->path->columns[job->which[k + AHEAD].index];
            __builtin_prefetch(&job->path->columns[job->which[k + 2 * AHEAD].index]);
            __builtin_prefetch(soon->rows);
            __builtin_prefetch(soon->values);
        }
        size_t j = job->which[k].index;
        const data_column *column = &job->path->columns[j];
        job->gradient[j] = column_dot(column, job->residuals) - job->total * column->mean;
    }
    return FSP_OK;
}

/* Of the reachable columns, from `first` on. */
static fsp_status update_gradient(fsp_run *run, const net_path *path, size_t first)
{
    size_t rows = path->loss.residuals.rows, count = path->reachable - first;
    size_t grain = grain_for(1 + path->stored / path->weights.columns);
    double *residuals;
    TRY_SCRATCH(run, residuals, rows);
    for (size_t m = 0; count && m < path->weights.rows; m++) {
        double total = 0;
#pragma omp simd reduction(+ : total)
        for (size_t i = 0; i < rows; i++)
            total += residuals[i] = matrix_row(path->loss.residuals, i)[m];
        differentiating job = {path, path->by_reach + first, residuals, total,
                               matrix_row(path->gradient, m)};
        FSP_TRY(parallel_for(run, count, grain, differentiate_columns, &job));
    }
    return FSP_OK;
}

/* Takes in every column whose slope may be more than `steep`. */
static fsp_status reach_down_to(fsp_run *run, net_path *path, double steep)
{
    size_t first = path->reachable;
    while (path->reachable < path->weights.columns && path->by_reach[path->reachable].score > steep)
        path->reachable++;
    return update_gradient(run, path, first);
}

static fsp_status rank_by_reach(fsp_run *run, net_path *path)
{
    const double *weights = path->loss.weights;
    double *reaches;
    TRY_SCRATCH_ZEROS(run, reaches, path->weights.columns);
    for (size_t j = 0; j < path->weights.columns; j++) {
        const data_column *column = &path->columns[j];
        for (size_t k = 0; k < column->count; k++)
            reaches[j] += fabs(column->values[k]) * (weights ? weights[column_row(column, k)] : 1);
    }
    return rank_by_score(run, reaches, path->weights.columns, &path->by_reach);
}

static fsp_status allocate(fsp_run *run, size_t rows, size_t features, size_t margins,
                           net_path *path)
{
    FSP_TRY(loss_allocate(run, rows, margins, &path->loss));
    path->weights = path->gradient = matrix_of(NULL, margins, features);
    TRY_SCRATCH_ZEROS(run, path->gradient.values, margins * features);
    TRY_SCRATCH_ZEROS(run, path->weights.values, margins * features);
    TRY_SCRATCH(run, path->intercepts, margins);
    TRY_SCRATCH(run, path->centred_intercepts, margins);
    return FSP_OK;
}

fsp_status net_path_new(fsp_run *run, const fsp_data *data, const double *means, size_t margins,
                        const logistic_problem *first, net_path **result)
{
    net_path *path;
    TRY_SCRATCH(run, path, 1);
    *path = (net_path){.stored = data_stored(data),
                       .loss = {.labels = first->labels, .weights = first->weights, .c = 1}};
    FSP_TRY(columns_of(run, data, means, &path->columns));
    FSP_TRY(allocate(run, data->rows, data->features, margins, path));
    memcpy(path->intercepts, first->intercepts, margins * sizeof *path->intercepts);
    FSP_TRY(loss_start(run, &path->loss, path->intercepts, &path->loss_value));
    FSP_TRY(rank_by_reach(run, path));
    FSP_TRY(reach_down_to(run, path, 0));
    for (size_t k = 0; k < margins * data->features; k++)
        path->l1 = fmax(path->l1, fabs(path->gradient.values[k]));
    memset(path->gradient.values, 0, margins * data->features * sizeof(double));
    path->reachable = 0;
    *result = path;
    return FSP_OK;
}

static bool is_wanted(const net_path *path, size_t place, double steep)
{
    return path->weights.values[place] != 0 || fabs(path->gradient.values[place]) > steep;
}

/* The weights that are not 0, or whose slope is more than `steep`. */
static fsp_status choose_set(fsp_run *run, const net_path *path, double steep, working_set *set)
{
    size_t margins = path->weights.rows, features = path->weights.columns, count = 0;
    bool *wanted; /* few are, and memchr finds them in order quickly */
    TRY_SCRATCH_ZEROS(run, wanted, margins * features);
    for (size_t m = 0; m < margins; m++)
        for (size_t rank = 0; rank < path->reachable; rank++) {
            size_t place = m * features + path->by_reach[rank].index;
            count += wanted[place] = is_wanted(path, place, steep);
        }
    TRY_SCRATCH_ZEROS(run, set->starts, margins + 1);
    TRY_SCRATCH(run, set->columns, count);
    TRY_SCRATCH(run, set->values, count + margins);
    for (size_t m = 0, k = 0; m < margins; m++) {
        const bool *first = wanted + m * features, *end = first + features;
        for (const bool *at = first; (at = memchr(at, true, (size_t)(end - at))); at++) {
            set->columns[k] = &path->columns[at - first];
            set->values[k++] = matrix_row(path->weights, m)[at - first];
        }
        set->starts[m + 1] = k;
        set->values[count + m] = path->intercepts[m];
    }
    return FSP_OK;
}

static void store_set(net_path *path, const working_set *set)
{
    size_t margins = path->weights.rows;
    for (size_t m = 0; m < margins; m++) {
        path->centred_intercepts[m] = path->intercepts[m] = set->values[set->starts[margins] + m];
        for (size_t k = set->starts[m]; k < set->starts[m + 1]; k++) {
            matrix_row(path->weights, m)[set->columns[k] - path->columns] = set->values[k];
            path->centred_intercepts[m] += set->values[k] * set->columns[k]->mean;
        }
    }
}

/* One problem on the path, and how far it has come. */
typedef struct descent {
    net_penalty penalty;
    double tolerance;
    size_t most_iterations;
    double objective;
    bool converged;
} descent;

static double penalty_between(net_penalty penalty, const double *start, const double *target,
                              size_t count, double step)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += penalty_of(penalty, (1 - step) * start[k] + step * target[k]);
    return sum;
}

/* Halves the step until the objective falls. If rounding hides any gain, it does not move. */
static fsp_status move_towards(fsp_run *run, net_path *path, descent *job, const working_set *set,
                               const double *target)
{
    enum { MOST_HALVINGS = 30 };
    matrix margins = path->loss.margins;
    size_t count = set->starts[margins.columns];
    line_point at;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        double step = ldexp(1, -halvings);
        FSP_TRY(loss_at(run, &path->loss, step, &at));
        double value = at.value + penalty_between(job->penalty, set->values, target, count, step);
        if (!(value <= job->objective * (1 + 1e-13)))
            continue;
        for (size_t k = 0; k < count + margins.columns; k++)
            set->values[k] = (1 - step) * set->values[k] + step * target[k];
        add_multiple(step, path->loss.direction.values, margins.rows * margins.columns,
                     margins.values);
        path->loss_value = at.value;
        job->objective = value;
        return FSP_OK;
    }
    memset(path->loss.direction.values, 0, margins.rows * margins.columns * sizeof(double));
    return loss_at(run, &path->loss, 0, &at);
}

static fsp_status solve_set(fsp_run *run, net_path *path, descent *job, const working_set *set)
{
    const double caution = 0.1, enough = 0.3;
    size_t margins = path->weights.rows, count = set->starts[margins];
    arena mark = run->scratch;
    job->objective =
        path->loss_value + penalty_between(job->penalty, set->values, set->values, count, 0);
    job->converged = false;
    for (; !job->converged && path->iterations < job->most_iterations; path->iterations++) {
        double before = job->objective, allowed = job->tolerance * before;
        newton_result step;
        FSP_TRY(newton_step(run, &path->loss, job->penalty, set, caution * allowed, &step));
        FSP_TRY(move_towards(run, path, job, set, step.target));
        double gain = before - job->objective;
        bool as_modelled = fabs(gain - step.gain) <= caution * gain;
        job->converged = (as_modelled ? step.left : gain) <= enough * allowed;
        arena_rewind(&run->scratch, mark);
    }
    store_set(path, set);
    return FSP_OK;
}

/* About what would be gained by moving each weight that is 0 but should not be. */
static double missed_gain(const net_path *path, net_penalty penalty)
{
    double total = 0, gain = 0;
    for (size_t i = 0; i < path->loss.margins.rows; i++)
        total += path->loss.curvatures[i];
    for (size_t m = 0; m < path->weights.rows; m++)
        for (size_t rank = 0; rank < path->reachable; rank++) {
            size_t j = path->by_reach[rank].index;
            double excess = fabs(matrix_row(path->gradient, m)[j]) - penalty.l1;
            if (excess <= 0 || matrix_row(path->weights, m)[j] != 0)
                continue;
            weighted_moments moments =
                column_weighted_moments(&path->columns[j], path->loss.curvatures, total);
            gain += excess * excess / (2 * (moments.squares + penalty.l2));
        }
    return gain;
}

static fsp_status descend(fsp_run *run, net_path *path, descent *job)
{
    const double caution = 0.03, least_share = 0.8;
    double l1 = job->penalty.l1, steep = fmin(l1, fmax(2 * l1 - path->l1, least_share * l1));
    arena mark = run->scratch;
    FSP_TRY(reach_down_to(run, path, steep));
    do {
        working_set set;
        FSP_TRY(choose_set(run, path, steep, &set));
        FSP_TRY(solve_set(run, path, job, &set));
        FSP_TRY(update_gradient(run, path, 0));
        arena_rewind(&run->scratch, mark);
    } while (job->converged &&
             missed_gain(path, job->penalty) > caution * job->tolerance * job->objective);
    path->l1 = l1;
    return FSP_OK;
}

fsp_status net_path_solve(fsp_run *run, net_path *path, const logistic_problem *problem,
                          logistic_solution *solution)
{
    /* A distant problem is approached through rough solutions, which keep the working set small. */
    enum { MOST_STOPS = 12 };
    const double stride = 3, rough = 0.1;
    net_penalty penalty = {problem->l1_ratio / problem->c, (1 - problem->l1_ratio) / problem->c};
    for (size_t stops = 0; stops < MOST_STOPS && path->l1 > stride * penalty.l1; stops++) {
        double l1 = path->l1 / stride;
        descent stop = {{l1, penalty.l2 * (l1 / penalty.l1)}, rough, .most_iterations = SIZE_MAX};
        FSP_TRY(descend(run, path, &stop));
    }
    descent job = {penalty, problem->tolerance, .most_iterations = problem->most_iterations};
    path->iterations = 0;
    FSP_TRY(descend(run, path, &job));
    *solution = (logistic_solution){path->weights, path->centred_intercepts,
                                    problem->c * job.objective, path->iterations, job.converged};
    return FSP_OK;
}
