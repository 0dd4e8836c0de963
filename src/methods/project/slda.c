/* Sparse linear discriminant analysis: the W that minimises
 *
 *     |XW - H|^2 / 2 + mu sum_jk |W_jk|
 *
 * for the centred data X and c - 1 orthogonal class contrasts H. Each column is a lasso of its own,
 * so each direction picks its own features. As mu goes to 0 the subspace becomes LDA's.
 *
 * Unlike least squares, this penalty depends on which contrasts are taken. They are the principal
 * axes of the class means, so that the order of the classes does not matter. */
#include "base/parallel.h"
#include "kernels/kernels.h"
#include "linalg/eigen.h"
#include "methods/project/class_targets.h"
#include "methods/project/penalty_checks.h"
#include "methods/project/units.h"
#include "pipeline/interface/linear.h"
#include "solvers/lasso/lasso.h"
#include "solvers/lasso/row_lasso.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct slda_params {
    double mu, share, tol;
    scale_choice scale;
} slda_params;

static const param entries[] = {
    {PARAM(slda_params, mu, PARAM_REAL), .above_min = true, .exclusive = true,
     .help = "Penalty on each weight, in the data's units"},
    {PARAM(slda_params, share, PARAM_REAL), .default_text = "0.05", .above_min = true, .max = 1,
     .exclusive = true, .help = "mu as a share of the smallest that makes every weight zero"},
    {PARAM(slda_params, tol, PARAM_REAL), .default_text = "1e-4", .above_min = true, .max = 0.5,
     .help = "Relative duality gap at which to stop"},
    SCALE_PARAM(slda_params),
    {0},
};

typedef struct request {
    double mu, tol;
    fsp_state *state;
    matrix components;
    double *objectives, *bounds; /* per direction */
} request;

typedef struct path {
    const regression *fit;
    lasso_problem problem; /* unless the design is scanned */
    request *requests;     /* by falling mu, so that each starts from the one before */
    size_t count;
} path;

static int by_falling_mu(const void *left, const void *right)
{
    const request *a = left, *b = right;
    return (a->mu < b->mu) - (a->mu > b->mu);
}

/* The eigenvectors of C C', as rows, for correlations C that have more rows than columns. Those
 * that matter are C times the eigenvectors of C'C. No feature correlates with the others. */
static fsp_status axes_through_features(fsp_run *run, matrix correlations, matrix *axes)
{
    const double rounding = 1e-15;
    size_t features = correlations.columns, count = 0;
    matrix vectors;
    double *spreads;
    FSP_TRY(matrix_new(run, features, features, &vectors));
    TRY_SCRATCH(run, spreads, features);
    matrix_gram(run, transposed(correlations), 0, vectors);
    FSP_TRY(symmetric_eigen(run, vectors, spreads));
    while (count < features && spreads[count] > rounding * spreads[0])
        count++;
    FSP_TRY(matrix_new(run, count, correlations.rows, axes));
    matrix_multiply(run, 1, matrix_rows(vectors, 0, count), transposed(correlations), 0, *axes);
    for (size_t k = 0; k < count; k++) {
        const double *axis = matrix_row(*axes, k);
        spreads[k] = 1 / sqrt(kernels()->vector->dot(axis, axis, axes->columns));
    }
    multiply_rows_by(spreads, *axes);
    return FSP_OK;
}

static fsp_status principal_axes(fsp_run *run, matrix correlations, matrix *axes)
{
    size_t count = correlations.rows;
    FSP_TRY(check_decomposable(run, min_size(count, correlations.columns)));
    if (correlations.columns < count)
        return axes_through_features(run, correlations, axes);
    double *spreads;
    FSP_TRY(matrix_new(run, count, count, axes));
    TRY_SCRATCH(run, spreads, count);
    matrix_gram(run, correlations, 0, *axes);
    return symmetric_eigen(run, *axes, spreads);
}

/* It may leave fewer targets. The directions of the others are zero. */
static fsp_status turn_to_principal_axes(fsp_run *run, regression *fit)
{
    matrix axes, targets, correlations;
    FSP_TRY(principal_axes(run, fit->correlations, &axes));
    FSP_TRY(matrix_new(run, fit->targets.rows, axes.rows, &targets));
    FSP_TRY(matrix_new(run, axes.rows, fit->correlations.columns, &correlations));
    matrix_multiply(run, 1, fit->targets, transposed(axes), 0, targets);
    matrix_multiply(run, 1, axes, fit->correlations, 0, correlations);
    fit->targets = targets;
    fit->correlations = correlations;
    return FSP_OK;
}

static double largest_correlation(matrix correlations)
{
    double largest = 0;
    for (size_t k = 0; k < correlations.rows; k++)
        for (size_t j = 0; j < correlations.columns; j++) {
            double size = fabs(matrix_row(correlations, k)[j]);
            largest = size > largest ? size : largest;
        }
    return largest;
}

static fsp_status check_signal(fsp_run *run, const regression *fit)
{
    double *strengths;
    TRY_SCRATCH(run, strengths, fit->correlations.columns);
    for (size_t j = 0; j < fit->correlations.columns; j++)
        strengths[j] = largest_correlation(matrix_columns(fit->correlations, j, 1));
    return check_class_signal(run, fit, strengths);
}

static fsp_status read_request(fsp_run *run, const regression *fit, size_t directions,
                               double largest_mu, stage_candidate candidate, request *result)
{
    const slda_params *wanted = candidate.params;
    *result = (request){wanted->mu ? wanted->mu : wanted->share * largest_mu, wanted->tol,
                        .state = candidate.state};
    FSP_TRY(check_penalty(run, result->mu, largest_mu));
    TRY_SCRATCH(run, result->objectives, directions);
    TRY_SCRATCH(run, result->bounds, directions);
    FSP_TRY(linear_add(run, candidate.state, fit->x->means, directions, &result->components));
    for (size_t k = fit->targets.columns; k < directions; k++) {
        memset(matrix_row(result->components, k), 0, result->components.columns * sizeof(double));
        result->objectives[k] = result->bounds[k] = fit->target_square / (double)directions / 2;
    }
    return FSP_OK;
}

static fsp_status solve_direction(fsp_run *run, void *shared, size_t direction)
{
    const path *along = shared;
    lasso solver;
    FSP_TRY(lasso_new(run, &along->problem, direction, &solver));
    for (request *at = along->requests; at < along->requests + along->count; at++) {
        FSP_TRY(lasso_solve(run, &solver, at->mu, at->tol));
        memcpy(matrix_row(at->components, direction), solver.weights,
               at->components.columns * sizeof *solver.weights);
        at->objectives[direction] = solver.objective;
        at->bounds[direction] = solver.bound;
    }
    return FSP_OK;
}

/* That solver keeps X'X or X whole. This one keeps neither, and with one output solves the same. */
static fsp_status scan_direction(fsp_run *run, void *shared, size_t direction)
{
    const path *along = shared;
    design *x;
    matrix target;
    row_lasso solver;
    FSP_TRY(design_share(run, along->fit->x, &x));
    FSP_TRY(matrix_new_transpose(run, matrix_columns(along->fit->targets, direction, 1), &target));
    regression one = {x, matrix_of(target.values, target.columns, 1),
                      matrix_rows(along->fit->correlations, direction, 1),
                      kernels()->vector->dot(target.values, target.values, target.columns)};
    FSP_TRY(row_lasso_new(run, &one, &solver));
    for (request *at = along->requests; at < along->requests + along->count; at++) {
        progress_scope outer = progress_enter(run, 1 / (double)along->count);
        FSP_TRY(row_lasso_solve(run, &solver, (row_penalty){at->mu, 0}, at->tol,
                                matrix_rows(at->components, direction, 1)));
        FSP_TRY(progress_leave(run, outer));
        at->objectives[direction] = solver.objective;
        at->bounds[direction] = (1 - solver.gap) * solver.objective;
    }
    return FSP_OK;
}

static fsp_status report(fsp_run *run, const request *solved)
{
    fsp_state *state = solved->state;
    size_t selected, weights = 0;
    double objective = 0, bound = 0;
    for (size_t k = 0; k < solved->components.rows; k++) {
        objective += solved->objectives[k];
        bound += solved->bounds[k];
        for (size_t j = 0; j < solved->components.columns; j++)
            weights += matrix_row(solved->components, k)[j] != 0;
    }
    double gap = fabs(1 - bound / objective);
    FSP_TRY(linear_rank_inputs(run, state, &selected));
    if (gap > solved->tol)
        FSP_TRY(state_note(run, state, "did not converge to a gap of %g; raise tol or mu",
                           solved->tol));
    FSP_TRY(state_add_diagnostic(run, state, "objective", objective));
    FSP_TRY(state_add_diagnostic(run, state, "gap", gap));
    FSP_TRY(state_add_diagnostic(run, state, "selected", (double)selected));
    FSP_TRY(state_add_diagnostic(run, state, "weights", (double)weights));
    return state_add_diagnostic(run, state, "mu", solved->mu);
}

static fsp_status fit_scaled(fsp_run *run, const stage_candidate *candidates, size_t count,
                             const fsp_data *train, bool standardized)
{
    matrix targets;
    design *x;
    regression fit;
    FSP_TRY(class_contrasts(run, train, &targets));
    FSP_TRY(design_new(run, train, standardized, &x));
    FSP_TRY(regression_new(run, x, targets, &fit));
    FSP_TRY(check_signal(run, &fit));
    FSP_TRY(turn_to_principal_axes(run, &fit));
    double largest_mu = largest_correlation(fit.correlations);

    path along = {.fit = &fit, .count = count};
    TRY_SCRATCH(run, along.requests, count);
    for (size_t i = 0; i < count; i++)
        FSP_TRY(read_request(run, &fit, targets.columns, largest_mu, candidates[i],
                             &along.requests[i]));
    qsort(along.requests, count, sizeof *along.requests, by_falling_mu);

    if (!x->scanned)
        FSP_TRY(lasso_problem_new(run, &fit, &along.problem));
    FSP_TRY(parallel_tasks(run, fit.targets.columns, x->scanned ? scan_direction : solve_direction,
                           &along));
    for (size_t i = 0; i < count; i++) {
        FSP_TRY(report(run, &along.requests[i])); /* which ranks the features without their units */
        multiply_columns_by(x->centred.column_scales, along.requests[i].components);
    }
    return FSP_OK;
}

/* A penalty in the data's units asks for those units. */
static scale_choice scale_of(const void *params)
{
    const slda_params *given = params;
    return given->scale == SCALE_AUTO && given->mu > 0 ? SCALE_NONE : given->scale;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    return fit_by_scale(run, (scaled_fit){scale_of, fit_scaled}, candidates, count, train);
}

const fsp_stage slda_stage = {
    .name = "slda",
    .summary = "Learn discriminant directions that each use a few features of their own",
    .role = STAGE_PROJECT,
    .needs = FSP_NEEDS_LABELS,
    .params = &(const param_table){sizeof(slda_params), entries},
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .fit_many = fit_many,
    .validate = linear_validate,
    .apply = linear_apply,
};
