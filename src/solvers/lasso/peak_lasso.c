/* Over-relaxed ADMM on W = Z. A step is a ridge regression toward V = Z - U, from one Cholesky
 * factor of the smaller Gram matrix, and then a clipping of each row. The regression's residual
 * R has X'R = rho (W - V); scaled until no row of that exceeds mu in L1, it is a dual point. */
#include "solvers/lasso/peak_lasso.h"

#include "kernels/kernels.h"
#include "linalg/eigen.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

enum { STEPS_PER_CHECK = 5, MOST_STEPS = 2000 };

typedef struct splitting {
    matrix x, targets;
    double mu, rho;
    bool by_samples;
    matrix factor;               /* of X X' + rho I if by samples, else of X'X + rho I */
    matrix correlations;         /* X'H */
    matrix smooth, sparse, dual; /* W, Z and U */
    matrix residuals;
} splitting;

static size_t size_of(matrix a)
{
    return a.rows * a.columns;
}

static double inner_product(matrix a, matrix b)
{
    return kernels()->vector->dot(a.values, b.values, size_of(a));
}

static void find_residuals(fsp_run *run, const splitting *split, matrix weights)
{
    memcpy(split->residuals.values, split->targets.values,
           size_of(split->targets) * sizeof(double));
    matrix_multiply(run, -1, split->x, weights, 1, split->residuals);
}

static void regress(fsp_run *run, const splitting *split)
{
    double *w = split->smooth.values;
    for (size_t i = 0; i < size_of(split->smooth); i++)
        w[i] = split->sparse.values[i] - split->dual.values[i];
    if (split->by_samples) {
        find_residuals(run, split, split->smooth);
        cholesky_solve(run, split->factor, split->residuals);
        matrix_multiply(run, 1, transposed(split->x), split->residuals, 1, split->smooth);
        return;
    }
    for (size_t i = 0; i < size_of(split->smooth); i++)
        w[i] = split->rho * w[i] + split->correlations.values[i];
    cholesky_solve(run, split->factor, split->smooth);
}

/* The level above which the sizes of the values add up to `excess`, or 0 (Michelot, 1986). */
static double clipping_level(const double *values, size_t count, double excess)
{
    double level = 0;
    for (;;) {
        double sum = 0, above = 0;
        for (size_t k = 0; k < count; k++) {
            double counts = fabs(values[k]) > level;
            sum += counts * fabs(values[k]);
            above += counts;
        }
        if (above == 0 || !((sum - excess) / above > level))
            return level;
        level = (sum - excess) / above;
    }
}

static void clip_rows(const splitting *split, peak_solution *solution)
{
    const double relaxation = 1.8;
    size_t outputs = split->smooth.columns;
    for (size_t j = 0; j < split->smooth.rows; j++) {
        const double *w = matrix_row(split->smooth, j);
        double *z = matrix_row(split->sparse, j), *u = matrix_row(split->dual, j), pull = 0;
        for (size_t k = 0; k < outputs; k++) {
            pull += fabs(w[k] - z[k] + u[k]);
            u[k] += z[k] + relaxation * (w[k] - z[k]);
        }
        double peak = clipping_level(u, outputs, split->mu / split->rho);
        for (size_t k = 0; k < outputs; k++) {
            z[k] = copysign(fabs(u[k]) < peak ? u[k] : peak, u[k]);
            u[k] -= z[k];
        }
        solution->peaks[j] = peak;
        solution->pulls[j] = pull * split->rho / split->mu;
    }
}

static void measure_gap(fsp_run *run, const splitting *split, peak_solution *solution)
{
    matrix residuals = split->residuals;
    double peaks = 0, excess = 1;
    for (size_t j = 0; j < split->smooth.rows; j++) {
        peaks += solution->peaks[j];
        excess = fmax(excess, solution->pulls[j]);
    }
    find_residuals(run, split, split->sparse);
    solution->objective = inner_product(residuals, residuals) / 2 + split->mu * peaks;
    find_residuals(run, split, split->smooth);
    double bound = inner_product(residuals, split->targets) / excess -
                   inner_product(residuals, residuals) / (2 * excess * excess);
    solution->gap = 1 - bound / solution->objective;
}

static double largest_row_sum(matrix a)
{
    double largest = 0;
    for (size_t j = 0; j < a.rows; j++) {
        double sum = 0;
        for (size_t k = 0; k < a.columns; k++)
            sum += fabs(matrix_row(a, j)[k]);
        largest = fmax(largest, sum);
    }
    return largest;
}

static fsp_status prepare(fsp_run *run, const peak_problem *problem, splitting *split)
{
    matrix x = problem->x;
    *split = (splitting){.x = x, .targets = problem->targets, .by_samples = x.columns > 2 * x.rows};
    matrix *weights[] = {&split->correlations, &split->smooth, &split->sparse, &split->dual};
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        *weights[i] = matrix_of(NULL, x.columns, split->targets.columns);
        TRY_SCRATCH_ZEROS(run, weights[i]->values, size_of(*weights[i]));
    }
    FSP_TRY(matrix_new(run, x.rows, split->targets.columns, &split->residuals));
    matrix_multiply(run, 1, transposed(x), split->targets, 0, split->correlations);
    /* Where no class differs from another, any positive mu gives W = 0. */
    split->mu = problem->share * fmax(largest_row_sum(split->correlations), 1e-9);
    split->rho = 4 * problem->share; /* the lighter the penalty, the flatter the problem */

    size_t size = split->by_samples ? x.rows : x.columns;
    FSP_TRY(check_decomposable(run, size));
    FSP_TRY(matrix_new(run, size, size, &split->factor));
    matrix_gram(run, split->by_samples ? x : transposed(x), 0, split->factor);
    for (size_t i = 0; i < size; i++)
        matrix_row(split->factor, i)[i] += split->rho;
    if (!cholesky_factor(run, split->factor))
        return run_fail(run, FSP_ERROR_NUMERIC, "the features are collinear; raise the share");
    return FSP_OK;
}

fsp_status peak_lasso_solve(fsp_run *run, const peak_problem *problem, peak_solution *solution)
{
    splitting split;
    FSP_TRY(prepare(run, problem, &split));
    *solution = (peak_solution){.mu = split.mu, .gap = 1};
    TRY_SCRATCH(run, solution->peaks, problem->x.columns);
    TRY_SCRATCH(run, solution->pulls, problem->x.columns);
    while (solution->gap > problem->tolerance && solution->iterations < MOST_STEPS) {
        regress(run, &split);
        clip_rows(&split, solution);
        if (++solution->iterations % STEPS_PER_CHECK == 0)
            measure_gap(run, &split, solution);
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}
