/* Logistic regression. With margins z_i = W x_i + b and sample weights s, it minimises
 *
 *     c sum_i s_i (log sum_k exp(z_ik) - z_iy) + r |W|_1 + (1 - r) |W|^2 / 2,
 *
 * where r is l1_ratio. With two classes, the first one's row of W and its intercept are fixed at 0.
 *
 * `c` and `l1_ratio` are scikit-learn's C and l1_ratio, but `tol` is not its tol. glmnet's alpha
 * is r, and its lambda is 1 / (c sum_i s_i) with standardize=FALSE. The penalty depends on the
 * features' units, so `standardize` usually comes first.
 *
 * With r above 0, many weights are exactly 0, and `facespace select` lists the features that
 * keep one. The solver is then Newton's method by coordinate descent, and candidates for `c`
 * share one path. With r = 0 it is L-BFGS, or coordinate ascent on the dual for two classes in
 * wide, sparse data. */
#include "data/moments.h"
#include "pipeline/interface/linear_classifier.h"
#include "solvers/elastic_net/path.h"
#include "solvers/logistic/dual_ascent.h"
#include "solvers/logistic/lbfgs.h"

#include <stdlib.h>
#include <string.h>

typedef struct logistic_params {
    double c, l1_ratio, tol;
    size_t max_iter;
} logistic_params;

static const param entries[] = {
    {PARAM(logistic_params, c, PARAM_REAL), .default_text = "1", .min = 1e-12, .max = 1e12,
     .help = "Weight of the loss against the penalty; smaller values regularise more"},
    {PARAM(logistic_params, l1_ratio, PARAM_REAL), .default_text = "0", .max = 1,
     .help = "Share of the penalty that is L1, which drops features: 0 is ridge, 1 the lasso"},
    {PARAM(logistic_params, tol, PARAM_REAL), .default_text = "1e-4", .min = 1e-14, .max = 0.1,
     .help = "Stop when the objective is estimated to be within this share of its minimum"},
    {PARAM(logistic_params, max_iter, PARAM_COUNT), .default_text = "1000", .min = 1, .max = 1e6,
     .help = "Most iterations"},
    {0},
};

enum { SMALL_SIDE = 128 }; /* with no more rows or features, the whole Hessian is cheap */

/* What the candidates share. */
typedef struct training {
    const fsp_data *data;
    size_t present, columns;         /* classes that have weight, and margins */
    size_t *classes;                 /* the present ones */
    int32_t *labels;                 /* indices into those */
    double *intercepts;              /* the best if W = 0 */
    double cost, float_limit;        /* see basis_factored */
    weight_basis diagonal, factored; /* each is made only if needed */
} training;

static fsp_status find_classes(fsp_run *run, training *job)
{
    const fsp_data *data = job->data;
    double *totals;
    int32_t *places;
    TRY_SCRATCH_ZEROS(run, totals, data->classes);
    TRY_SCRATCH_ZEROS(run, places, data->classes);
    TRY_SCRATCH(run, job->classes, data->classes);
    TRY_SCRATCH(run, job->intercepts, data->classes);
    TRY_SCRATCH(run, job->labels, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        totals[data->labels[i]] += data->weights ? data->weights[i] : 1;
    for (size_t c = 0; c < data->classes; c++)
        if (totals[c] > 0) {
            places[c] = (int32_t)job->present;
            job->intercepts[job->present] = log(totals[c]);
            job->classes[job->present++] = c;
        }
    if (job->present < 2)
        return run_fail(run, FSP_ERROR_DATA, "all classes, or all but one, have weight zero");
    for (size_t i = 0; i < data->rows; i++)
        job->labels[i] = places[data->labels[i]];
    job->columns = job->present == 2 ? 1 : job->present;
    if (job->columns == 1)
        job->intercepts[0] = job->intercepts[1] - job->intercepts[0];
    return FSP_OK;
}

/* Products in single precision are faster, but move the objective by a share of about
 * 1e-14 x cost x the sum of the data's squares, which must stay well below tol. With one margin
 * they gain nothing. */
static void find_limits(const stage_candidate *candidates, size_t count, training *job)
{
    const fsp_data *data = job->data;
    double c = 0, tol = 1, weight = data->weights ? 0 : 1;
    for (size_t i = 0; i < count; i++) {
        const logistic_params *params = candidates[i].params;
        c = fmax(c, params->c);
        tol = fmin(tol, params->tol);
    }
    for (size_t i = 0; data->weights && i < data->rows; i++)
        weight = fmax(weight, data->weights[i]);
    job->cost = c * weight;
    bool single = job->columns > 1 && tol >= 1e-6 && fabs(log10(job->cost)) < 8;
    job->float_limit = single ? 1e12 * tol / job->cost : 0;
}

/* Iterations with a diagonal Hessian are cheap, but may be many. They are tried first, for about
 * the time that factoring the whole Hessian would take: that is the budget, or 0 if it is too few
 * to succeed. Fewer than FEW_MARGINS are no faster, since reading the data then takes the time. */
static fsp_status prepare_diagonal(fsp_run *run, training *job, size_t *budget)
{
    enum { FEW_MARGINS = 6, FEW_ITERATIONS = 100, SPARSE_SLOWNESS = 4 };
    const fsp_data *data = job->data;
    size_t side = min_size(data->rows, data->features);
    *budget = 0;
    if (side <= SMALL_SIDE)
        return FSP_OK;
    size_t worth =
        side > LARGEST_FACTOR ? SIZE_MAX : side / (2 * max_size(job->columns, FEW_MARGINS));
    if (data_is_sparse(data) && worth != SIZE_MAX)
        worth = side * (data->rows * data->features / (data_stored(data) + 1)) /
                (SPARSE_SLOWNESS * job->columns);
    if (worth < FEW_ITERATIONS)
        return FSP_OK;
    *budget = worth;
    training_rows rows;
    FSP_TRY(rows_of(run, data, job->columns, job->float_limit, &rows));
    return basis_diagonal(run, rows, job->columns, &job->diagonal);
}

static fsp_status store(fsp_run *run, const training *job, const double *mean,
                        const logistic_solution *solution, fsp_state *state)
{
    matrix components;
    double *offsets;
    FSP_TRY(linear_classifier_add(run, state, mean, &components, &offsets));
    offsets[job->classes[0]] = 0;
    /* The softmax ignores what all margins share, so the offsets are made to sum to 0. */
    double shared = 0;
    for (size_t column = 0; job->columns > 1 && column < job->columns; column++)
        shared += solution->intercepts[column] / (double)job->columns;
    for (size_t column = 0; column < job->columns; column++) {
        size_t c = job->classes[job->present - job->columns + column];
        memcpy(matrix_row(components, c), matrix_row(solution->weights, column),
               components.columns * sizeof(double));
        offsets[c] = solution->intercepts[column] - shared;
    }
    FSP_TRY(state_add_diagnostic(run, state, "objective", solution->objective));
    FSP_TRY(state_add_diagnostic(run, state, "iterations", (double)solution->iterations));
    if (solution->converged)
        return FSP_OK;
    return state_note(run, state,
                      "stopped before reaching tol; raise max_iter, lower c or put standardize "
                      "before it");
}

static logistic_problem problem_of(const training *job, const logistic_params *params)
{
    return (logistic_problem){.labels = job->labels,
                              .weights = job->data->weights,
                              .intercepts = job->intercepts,
                              .c = params->c,
                              .l1_ratio = params->l1_ratio,
                              .tolerance = params->tol,
                              .most_iterations = params->max_iter};
}

/* Unless the budget is SIZE_MAX, stores only a solution that has converged. */
static fsp_status attempt(fsp_run *run, const training *job, weight_basis *basis, size_t budget,
                          const stage_candidate *candidate)
{
    logistic_problem problem = problem_of(job, candidate->params);
    problem.most_iterations = min_size(budget, problem.most_iterations);
    arena mark = run->scratch;
    logistic_solution solution;
    FSP_TRY(logistic_solve(run, basis, &problem, &solution));
    if (solution.converged || budget == SIZE_MAX)
        FSP_TRY(store(run, job, basis->rows.mean, &solution, candidate->state));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* Fits candidates through the dual until one fails, as the larger costs after it would too. */
static fsp_status attempt_duals(fsp_run *run, const training *job,
                                const stage_candidate *candidates, size_t count, size_t *fitted)
{
    const fsp_data *data = job->data;
    *fitted = 0;
    if (job->columns > 1 || !data_is_sparse(data) || data->rows > data->features ||
        data->rows <= SMALL_SIDE)
        return FSP_OK;
    arena before = run->scratch;
    dual_rows rows;
    FSP_TRY(dual_rows_of(run, data, &rows));
    for (arena mark = run->scratch; *fitted < count; arena_rewind(&run->scratch, mark)) {
        logistic_problem problem = problem_of(job, candidates[*fitted].params);
        logistic_solution solution;
        FSP_TRY(logistic_dual_ascent(run, &rows, &problem, &solution));
        if (!solution.converged)
            break;
        FSP_TRY(store(run, job, rows.mean, &solution, candidates[(*fitted)++].state));
        FSP_TRY(run_progress(run, (double)*fitted / (double)count));
    }
    arena_rewind(&run->scratch, before);
    return FSP_OK;
}

static fsp_status fit_ridge(fsp_run *run, training *job, const stage_candidate *candidates,
                            size_t count)
{
    size_t budget, fitted;
    FSP_TRY(attempt_duals(run, job, candidates, count, &fitted));
    if (fitted == count)
        return FSP_OK;
    find_limits(candidates, count, job);
    FSP_TRY(prepare_diagonal(run, job, &budget));
    for (size_t i = fitted; i < count; i++) {
        if (budget)
            FSP_TRY(attempt(run, job, &job->diagonal, budget, &candidates[i]));
        if (!state_find(candidates[i].state, "components")) {
            if (!job->factored.size)
                FSP_TRY(basis_factored(run, job->data, job->columns, job->cost, job->float_limit,
                                       &job->factored));
            FSP_TRY(attempt(run, job, &job->factored, SIZE_MAX, &candidates[i]));
        }
        FSP_TRY(run_progress(run, (double)(i + 1) / (double)count));
    }
    return FSP_OK;
}

static fsp_status store_selection(fsp_run *run, matrix weights, fsp_state *state)
{
    size_t used;
    for (size_t k = 0; k < weights.rows * weights.columns; k++)
        if (weights.values[k] != 0)
            return linear_rank_inputs(run, state, &used);
    return state_note(run, state, "every weight is 0, so it selects nothing; raise c");
}

static fsp_status fit_path(fsp_run *run, const training *job, const stage_candidate *candidates,
                           size_t count)
{
    double *means;
    net_path *path;
    logistic_problem problem = problem_of(job, candidates->params);
    FSP_TRY(column_means(run, job->data, &means));
    FSP_TRY(net_path_new(run, job->data, means, job->columns, &problem, &path));
    arena mark = run->scratch;
    for (size_t i = 0; i < count; i++) {
        logistic_solution solution;
        problem = problem_of(job, candidates[i].params);
        FSP_TRY(net_path_solve(run, path, &problem, &solution));
        FSP_TRY(store(run, job, means, &solution, candidates[i].state));
        FSP_TRY(store_selection(run, solution.weights, candidates[i].state));
        FSP_TRY(run_progress(run, (double)(i + 1) / (double)count));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static double ratio_of(const stage_candidate *candidate)
{
    return ((const logistic_params *)candidate->params)->l1_ratio;
}

static int by_ratio_then_c(const void *first, const void *second)
{
    const logistic_params *a = ((const stage_candidate *)first)->params;
    const logistic_params *b = ((const stage_candidate *)second)->params;
    if (a->l1_ratio != b->l1_ratio)
        return a->l1_ratio < b->l1_ratio ? -1 : 1;
    return (a->c > b->c) - (a->c < b->c);
}

/* Candidates with the same l1_ratio are fitted together. */
static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    training job = {.data = train};
    stage_candidate *sorted;
    FSP_TRY(find_classes(run, &job));
    TRY_COPY(run, &run->scratch, sorted, candidates, count);
    qsort(sorted, count, sizeof *sorted, by_ratio_then_c);
    arena mark = run->scratch;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ratio_of(&sorted[end]) == ratio_of(&sorted[first]))
            end++;
        progress_scope outer = progress_enter(run, (double)(end - first) / (double)count);
        FSP_TRY(ratio_of(&sorted[first]) > 0 ? fit_path(run, &job, sorted + first, end - first)
                                             : fit_ridge(run, &job, sorted + first, end - first));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

const fsp_stage logistic_stage = {
    .name = "logistic",
    .summary = "Multinomial logistic regression with a ridge, lasso or elastic-net penalty",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .has_margins = true,
    .params = &(const param_table){sizeof(logistic_params), entries},
    .fit_many = fit_many,
    .validate = linear_classifier_validate,
    .apply = linear_classifier_apply,
    .coefficients = linear_classifier_coefficients,
};
