/* Sparse linear discriminant analysis: the W that minimises
 *
 *     |XW - H|^2 / 2 + mu sum_jk |W_jk|
 *
 * for the centred data X and c - 1 orthogonal class contrasts H. Each column is a lasso of its own,
 * so each direction picks its own features. As mu goes to 0 the subspace becomes LDA's.
 *
 * Unlike least squares, this penalty depends on which contrasts are taken. They are the principal
 * axes of the class means, so that the order of the classes does not matter.
 *
 * A large penalty can leave weak directions at zero. With d features, all directions but the
 * first d are zero. */
#include "base/parallel.h"
#include "kernels/kernels.h"
#include "linalg/eigen.h"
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

/* The eigenvectors of C C' whose eigenvalues are not 0, as rows; at most `most`. If C has more rows
 * than columns, they are C times the eigenvectors of C'C. */
static fsp_status principal_axes(fsp_run *run, matrix c, size_t most, matrix *axes)
{
    const double rounding = 1e-15;
    size_t size = min_size(c.rows, c.columns), count = 1;
    matrix vectors;
    double *spreads;
    FSP_TRY(check_decomposable(run, size));
    FSP_TRY(matrix_new(run, size, size, &vectors));
    TRY_SCRATCH(run, spreads, size);
    matrix_gram(run, size == c.rows ? c : transposed(c), 0, vectors);
    FSP_TRY(symmetric_eigen(run, vectors, spreads));
    while (count < min_size(size, most) && spreads[count] > rounding * spreads[0])
        count++;
    *axes = vectors = matrix_rows(vectors, 0, count);
    if (size == c.rows)
        return FSP_OK;
    FSP_TRY(matrix_new(run, count, c.rows, axes));
    matrix_multiply(run, 1, vectors, transposed(c), 0, *axes);
    for (size_t k = 0; k < count; k++) {
        const double *axis = matrix_row(*axes, k);
        spreads[k] = 1 / sqrt(kernels()->vector->dot(axis, axis, axes->columns));
    }
    multiply_rows_by(spreads, *axes);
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

/* The contrasts are combinations of the class targets (class_targets.h), which are never formed:
 * their correlations are the class sums, times sqrt(n / n_k). There may be fewer contrasts than
 * `directions`, since no feature correlates with the others. */
static fsp_status regress_on_contrasts(fsp_run *run, const fsp_data *train, design *x,
                                       size_t *directions, regression *fit)
{
    size_t *sizes, present;
    double *scales, rows = (double)train->rows;
    matrix sums, axes, by_class;
    FSP_TRY(data_class_sizes(run, train, &sizes, &present));
    *directions = present - 1;
    TRY_SCRATCH(run, scales, train->classes);
    for (size_t k = 0; k < train->classes; k++)
        scales[k] = sizes[k] ? sqrt(rows / (double)sizes[k]) : 0;
    FSP_TRY(matrix_new(run, train->classes, train->features, &sums));
    FSP_TRY(design_sum_classes(run, x, train->labels, sums));
    multiply_rows_by(scales, sums);
    *fit = (regression){x, .correlations = sums, .target_square = rows * (double)*directions};
    FSP_TRY(check_signal(run, fit));

    FSP_TRY(principal_axes(run, sums, *directions, &axes));
    FSP_TRY(matrix_new(run, axes.rows, train->features, &fit->correlations));
    matrix_multiply(run, 1, axes, sums, 0, fit->correlations);
    multiply_columns_by(scales, axes);
    for (size_t a = 0; a < axes.rows; a++) { /* their means are 0 but for rounding */
        double *values = matrix_row(axes, a), mean = 0;
        for (size_t k = 0; k < train->classes; k++)
            mean += values[k] * (double)sizes[k] / rows;
        for (size_t k = 0; k < train->classes; k++)
            values[k] -= mean;
    }
    FSP_TRY(matrix_new_transpose(run, axes, &by_class));
    FSP_TRY(matrix_new(run, train->rows, axes.rows, &fit->targets));
    for (size_t i = 0; i < train->rows; i++)
        memcpy(matrix_row(fit->targets, i), matrix_row(by_class, (size_t)train->labels[i]),
               axes.rows * sizeof *by_class.values);
    return FSP_OK;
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
    size_t directions;
    design *x;
    regression fit;
    FSP_TRY(design_new(run, train, standardized, &x));
    FSP_TRY(regress_on_contrasts(run, train, x, &directions, &fit));
    double largest_mu = largest_correlation(fit.correlations);

    path along = {.fit = &fit, .count = count};
    TRY_SCRATCH(run, along.requests, count);
    for (size_t i = 0; i < count; i++)
        FSP_TRY(read_request(run, &fit, directions, largest_mu, candidates[i], &along.requests[i]));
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

/* A penalty that the user gives is in the data's own units, so scale=auto then leaves the columns
 * as they are. */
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
