#include "solvers/lasso/scaled_ridge.h"

#include "kernels/kernels.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

fsp_status regression_new(fsp_run *run, design *x, matrix targets, regression *problem)
{
    *problem = (regression){.x = x, .targets = targets};
    problem->target_square =
        kernels()->vector->dot(targets.values, targets.values, targets.rows * targets.columns);
    FSP_TRY(matrix_new(run, targets.columns, x->data->features, &problem->correlations));
    return design_correlate(run, x, targets, problem->correlations);
}

fsp_status regression_part(fsp_run *run, const regression *whole, column_set columns,
                           regression *part)
{
    design *x;
    FSP_TRY(design_part(run, whole->x, columns, &x));
    return regression_new(run, x, whole->targets, part);
}

static fsp_status copy_targets(fsp_run *run, const regression *problem, matrix *copy)
{
    *copy = problem->targets;
    TRY_COPY(run, &run->scratch, copy->values, problem->targets.values, copy->rows * copy->columns);
    return FSP_OK;
}

static fsp_status solve_by_features(fsp_run *run, const regression *problem, scaled_ridge *fit)
{
    column_set support = fit->support;
    FSP_TRY(design_cache(run, problem->x, support));
    FSP_TRY(design_gram(run, problem->x, support, support, fit->factor));
    for (size_t j = 0; j < support.count; j++) {
        matrix_row(fit->factor, j)[j] += fit->ridge + 1 / fit->variances[j];
        for (size_t k = 0; k < fit->weights.columns; k++)
            matrix_row(fit->weights, j)[k] =
                matrix_row(problem->correlations, k)[support.indices[j]];
    }
    fit->solved = !support.count || cholesky_factor(run, fit->factor);
    if (fit->solved)
        cholesky_solve(run, fit->factor, fit->weights);
    return FSP_OK;
}

/* The weights U on the scaled data Z lose as many digits as the system's condition has. Their error
 * solves (Z'Z + I) D = Z'(H - ZU) - U, and inverse(Z'Z + I) = I - Z' inverse(I + ZZ') Z. */
static fsp_status refine(fsp_run *run, const regression *problem, matrix scaled, scaled_ridge *fit)
{
    matrix residuals, error = fit->weights;
    FSP_TRY(copy_targets(run, problem, &residuals));
    TRY_COPY(run, &run->scratch, error.values, fit->weights.values, error.rows * error.columns);
    matrix_multiply(run, -1, scaled, fit->weights, 1, residuals);
    matrix_multiply(run, 1, transposed(scaled), residuals, -1, error);
    matrix_multiply(run, 1, scaled, error, 0, residuals);
    cholesky_solve(run, fit->factor, residuals);
    matrix_multiply(run, -1, transposed(scaled), residuals, 1, error);
    for (size_t i = 0; i < error.rows * error.columns; i++)
        fit->weights.values[i] += error.values[i];
    return FSP_OK;
}

/* W = V X' inverse(I + X V X') H */
static fsp_status solve_by_samples(fsp_run *run, const regression *problem, scaled_ridge *fit)
{
    matrix scaled, residuals = fit->residuals;
    double *deviations;
    TRY_SCRATCH(run, deviations, fit->support.count);
    for (size_t j = 0; j < fit->support.count; j++)
        deviations[j] = 1 / sqrt(fit->ridge + 1 / fit->variances[j]);
    FSP_TRY(design_gather(run, problem->x, fit->support, &scaled));
    multiply_columns_by(deviations, scaled);

    matrix_gram_lower(run, 1, scaled, 0, fit->factor);
    double trace = 0; /* bounds the condition */
    for (size_t i = 0; i < scaled.rows; i++)
        trace += ++matrix_row(fit->factor, i)[i];
    fit->solved = cholesky_factor(run, fit->factor);
    if (!fit->solved)
        return FSP_OK;

    cholesky_solve(run, fit->factor, residuals);
    matrix_multiply(run, 1, transposed(scaled), residuals, 0, fit->weights);
    for (int round = 0; round < (trace > 1e6) + (trace > 1e10); round++) {
        FSP_TRY(refine(run, problem, scaled, fit));
        fit->residuals.values = NULL;
    }
    multiply_rows_by(deviations, fit->weights);
    return FSP_OK;
}

fsp_status scaled_ridge_solve(fsp_run *run, const regression *problem, scaled_ridge *fit)
{
    size_t size = fit->by_samples ? problem->targets.rows : fit->support.count;
    FSP_TRY(matrix_new(run, size, size, &fit->factor));
    FSP_TRY(matrix_new(run, fit->support.count, problem->targets.columns, &fit->weights));
    fit->residuals.values = NULL;
    if (fit->by_samples)
        FSP_TRY(copy_targets(run, problem, &fit->residuals));
    arena mark = run->scratch;
    FSP_TRY((fit->by_samples ? solve_by_samples : solve_by_features)(run, problem, fit));
    arena_rewind(&run->scratch, mark);
    return run_poll(run);
}

static fsp_status correlate_through_gram(fsp_run *run, const regression *problem,
                                         const scaled_ridge *fit, matrix pulls)
{
    const design *x = problem->x;
    matrix weights = matrix_of(NULL, pulls.columns, pulls.rows), explained;
    TRY_SCRATCH_ZEROS(run, weights.values, weights.rows * weights.columns);
    for (size_t j = 0; j < fit->support.count; j++)
        memcpy(matrix_row(weights, (size_t)x->places[fit->support.indices[j]]),
               matrix_row(fit->weights, j), weights.columns * sizeof *weights.values);
    FSP_TRY(matrix_new(run, pulls.rows, pulls.columns, &explained));
    matrix_multiply(run, 1, transposed(weights), x->gram, 0, explained);
    for (size_t k = 0; k < pulls.rows; k++)
        for (size_t j = 0; j < pulls.columns; j++)
            matrix_row(pulls, k)[j] =
                matrix_row(problem->correlations, k)[j] - matrix_row(explained, k)[x->places[j]];
    return FSP_OK;
}

static fsp_status correlate_through_data(fsp_run *run, const regression *problem,
                                         const scaled_ridge *fit, matrix pulls)
{
    matrix residuals = fit->residuals;
    if (!residuals.values) {
        FSP_TRY(copy_targets(run, problem, &residuals));
        FSP_TRY(design_subtract(run, problem->x, fit->support, fit->weights, residuals));
    }
    return design_correlate(run, problem->x, residuals, pulls);
}

fsp_status scaled_ridge_pulls(fsp_run *run, const regression *problem, const scaled_ridge *fit,
                              matrix pulls)
{
    bool all_cached = problem->x->cached.count == pulls.columns;
    arena mark = run->scratch;
    FSP_TRY(
        (all_cached ? correlate_through_gram : correlate_through_data)(run, problem, fit, pulls));
    arena_rewind(&run->scratch, mark);
    for (size_t j = 0; fit->ridge > 0 && j < fit->support.count; j++)
        for (size_t k = 0; k < pulls.rows; k++)
            matrix_row(pulls, k)[fit->support.indices[j]] -=
                fit->ridge * matrix_row(fit->weights, j)[k];
    return FSP_OK;
}

void scaled_ridge_components(const scaled_ridge *fit, matrix components)
{
    for (size_t k = 0; k < components.rows; k++) {
        double *row = memset(matrix_row(components, k), 0, components.columns * sizeof *row);
        for (size_t j = 0; j < fit->support.count; j++)
            row[fit->support.indices[j]] = matrix_row(fit->weights, j)[k];
    }
}
