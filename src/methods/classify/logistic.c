/* Logistic regression. With margins z_i = W x_i + b and sample weights s, it minimises
 *
 *     c sum_i s_i (log sum_k exp(z_ik) - z_iy) + |W|^2 / 2.
 *
 * With two classes, the first one's row of W and its intercept are fixed at 0. */
#include "pipeline/interface/linear_classifier.h"
#include "solvers/logistic/lbfgs.h"

#include <string.h>

typedef struct logistic_params {
    double c, tol;
    size_t max_iter;
} logistic_params;

static const param entries[] = {
    {PARAM(logistic_params, c, PARAM_REAL), .default_text = "1", .min = 1e-12, .max = 1e12,
     .help = "Weight of the loss against the penalty; smaller values regularise more"},
    {PARAM(logistic_params, tol, PARAM_REAL), .default_text = "1e-4", .min = 1e-14, .max = 0.1,
     .help = "Stop when the objective is estimated to be within this share of its minimum"},
    {PARAM(logistic_params, max_iter, PARAM_COUNT), .default_text = "1000", .min = 1, .max = 1e6,
     .help = "Most iterations"},
    {0},
};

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
    enum { SMALL_SIDE = 128, FEW_MARGINS = 6, FEW_ITERATIONS = 100, SPARSE_SLOWNESS = 4 };
    const fsp_data *data = job->data;
    size_t side = min_size(data->rows, data->features);
    *budget = 0;
    if (side <= SMALL_SIDE)
        return FSP_OK;
    centred_rows rows;
    FSP_TRY(rows_try_sparse(run, data, &rows));
    size_t worth =
        side > LARGEST_FACTOR ? SIZE_MAX : side / (2 * max_size(job->columns, FEW_MARGINS));
    if (rows.sparse.rows && worth != SIZE_MAX)
        worth = side * (data->rows * data->features / (rows.sparse.starts[data->rows] + 1)) /
                (SPARSE_SLOWNESS * job->columns);
    if (worth < FEW_ITERATIONS)
        return FSP_OK;
    *budget = worth;
    if (!rows.sparse.rows)
        FSP_TRY(rows_dense(run, data, job->float_limit, &rows));
    return basis_diagonal(run, rows, job->columns, &job->diagonal);
}

static fsp_status store(fsp_run *run, const training *job, const weight_basis *basis,
                        const logistic_solution *solution, fsp_state *state)
{
    matrix components;
    double *offsets;
    FSP_TRY(linear_classifier_add(run, state, basis->rows.mean, &components, &offsets));
    offsets[job->classes[0]] = 0;
    for (size_t column = 0; column < job->columns; column++) {
        size_t c = job->classes[job->present - job->columns + column];
        memcpy(matrix_row(components, c), matrix_row(solution->weights, column),
               components.columns * sizeof(double));
        offsets[c] = solution->intercepts[column];
    }
    FSP_TRY(state_add_diagnostic(run, state, "objective", solution->objective));
    FSP_TRY(state_add_diagnostic(run, state, "iterations", (double)solution->iterations));
    if (solution->converged)
        return FSP_OK;
    return state_note(run, state,
                      "stopped before reaching tol; raise max_iter, lower c or put standardize "
                      "before it");
}

/* Unless the budget is SIZE_MAX, stores only a solution that has converged. */
static fsp_status attempt(fsp_run *run, const training *job, weight_basis *basis, size_t budget,
                          const stage_candidate *candidate)
{
    const logistic_params *params = candidate->params;
    logistic_problem problem = {.labels = job->labels,
                                .weights = job->data->weights,
                                .intercepts = job->intercepts,
                                .c = params->c,
                                .tolerance = params->tol,
                                .most_iterations = min_size(budget, params->max_iter)};
    arena mark = run->scratch;
    logistic_solution solution;
    FSP_TRY(logistic_solve(run, basis, &problem, &solution));
    if (solution.converged || budget == SIZE_MAX)
        FSP_TRY(store(run, job, basis, &solution, candidate->state));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    training job = {.data = train};
    size_t budget;
    FSP_TRY(find_classes(run, &job));
    find_limits(candidates, count, &job);
    FSP_TRY(prepare_diagonal(run, &job, &budget));
    for (size_t i = 0; i < count; i++) {
        if (budget)
            FSP_TRY(attempt(run, &job, &job.diagonal, budget, &candidates[i]));
        if (!state_find(candidates[i].state, "components")) {
            if (!job.factored.size)
                FSP_TRY(basis_factored(run, train, job.columns, job.cost, job.float_limit,
                                       &job.factored));
            FSP_TRY(attempt(run, &job, &job.factored, SIZE_MAX, &candidates[i]));
        }
        FSP_TRY(run_progress(run, (double)(i + 1) / (double)count));
    }
    return FSP_OK;
}

const fsp_stage logistic_stage = {
    .name = "logistic",
    .summary = "Multinomial logistic regression with an L2 penalty",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes_weights = true,
    .params = &(const param_table){sizeof(logistic_params), entries},
    .fit_many = fit_many,
    .validate = linear_classifier_validate,
    .apply = linear_classifier_apply,
};
