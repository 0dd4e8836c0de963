/* Mehrotra's predictor and corrector. With v the weights and the bias, and a 1 after each point x,
 * the optimum has
 *     y v.x - 1 = surplus - loss,   weights = sum of y dual x,   sum of y dual = 0,
 *     dual surplus = 0,   room loss = 0,   where room = cost - dual and all four are at least 0.
 * Newton steps keep the four positive while the two products shrink. Eliminating them leaves a
 * system with an unknown for each feature. */
#include "solvers/svm/interior_point.h"

#include "kernels/kernels.h"
#include "linalg/triangles.h"

#include <string.h>

enum { MOST_STEPS = 150, TILE = 512 };

typedef struct row_variables {
    double dual, room, surplus, loss;
} row_variables;

typedef struct solver {
    const svm_problem *problem;
    matrix points, system, tile;
    double *weights, *weight_step; /* each ends with the bias */
    row_variables *at, *step;
    double *margins;
    double *ease; /* how far a row's dual moves for a unit of its margin */
    double least_stiffness;
} solver;

double svm_interior_step_cost(size_t rows, size_t features)
{
    double n = (double)rows, d = (double)features;
    return n * (d * d / 2 + 40 * d + 1000) + d * d * d / 3;
}

static fsp_status solver_new(fsp_run *run, const svm_points *points, solver *s)
{
    const svm_problem *problem = s->problem;
    size_t count = problem->count, features = points->rows.columns;
    FSP_TRY(matrix_new(run, count, features + 1, &s->points));
    FSP_TRY(matrix_new(run, features + 1, features + 1, &s->system));
    FSP_TRY(matrix_new(run, min_size(TILE, count), features + 1, &s->tile));
    TRY_SCRATCH_ZEROS(run, s->weights, features + 1);
    TRY_SCRATCH(run, s->weight_step, features + 1);
    TRY_SCRATCH(run, s->at, count);
    TRY_SCRATCH(run, s->step, count);
    TRY_SCRATCH(run, s->margins, count);
    TRY_SCRATCH(run, s->ease, count);
    for (size_t i = 0; i < count; i++) {
        double half = fabs(problem->limits[i]) / 2;
        s->at[i] = (row_variables){half, half, 1, 2};
        matrix_row(s->points, i)[features] = 1;
        /* Keeps the system positive definite in spite of rounding. */
        s->least_stiffness += 1e-16 * points->norms[problem->rows[i]] / (double)count;
    }
    return svm_copy_points(run, points, (row_list){problem->rows, count},
                           matrix_columns(s->points, 0, features));
}

static double margin_of(const solver *s, size_t i, const double *weights)
{
    return svm_label(s->problem, i) *
           kernels()->vector->dot(matrix_row(s->points, i), weights, s->points.columns);
}

static bool factor_system(fsp_run *run, const solver *s)
{
    size_t count = s->points.rows, size = s->points.columns;
    for (size_t first = 0; first < count; first += TILE) {
        matrix tile = matrix_rows(s->tile, 0, min_size(TILE, count - first));
        for (size_t i = first; i < first + tile.rows; i++) {
            row_variables at = s->at[i];
            s->margins[i] = margin_of(s, i, s->weights);
            s->ease[i] = 1 / (at.loss / at.room + at.surplus / at.dual + s->least_stiffness);
            double root = sqrt(s->ease[i]), *scaled = matrix_row(tile, i - first);
            for (size_t j = 0; j < size; j++)
                scaled[j] = root * matrix_row(s->points, i)[j];
        }
        matrix_gram_lower(run, 1, transposed(tile), first > 0, s->system);
    }
    for (size_t j = 0; j < size; j++) {
        double *diagonal = &matrix_row(s->system, j)[j];
        *diagonal += 1e-14 * *diagonal + (j + 1 < size);
    }
    return cholesky_factor(run, s->system);
}

/* The Newton step towards products of `target`, corrected for the curvature along the step that it
 * replaces. */
static void find_step(fsp_run *run, const solver *s, double target)
{
    size_t count = s->points.rows, size = s->points.columns;
    for (size_t j = 0; j < size; j++)
        s->weight_step[j] = j + 1 < size ? -s->weights[j] : 0;
    for (size_t i = 0; i < count; i++) {
        row_variables at = s->at[i], *step = &s->step[i];
        double surplus = (target - step->dual * step->surplus) / at.dual;
        double loss = (target - step->room * step->loss) / at.room;
        *step = (row_variables){s->ease[i] * (1 - s->margins[i] + surplus - loss), 0,
                                surplus - at.surplus, loss - at.loss};
        add_multiple(svm_label(s->problem, i) * (at.dual + step->dual), matrix_row(s->points, i),
                     size, s->weight_step);
    }
    cholesky_solve_rows(run, s->system, matrix_of(s->weight_step, 1, size));
    for (size_t i = 0; i < count; i++) {
        row_variables at = s->at[i], *step = &s->step[i];
        step->dual -= s->ease[i] * margin_of(s, i, s->weight_step);
        step->room = -step->dual;
        step->surplus -= at.surplus * step->dual / at.dual;
        step->loss -= at.loss * step->room / at.room;
    }
}

static double shorten(double length, double value, double step)
{
    return value + length * step < 0 ? -value / step : length;
}

/* The share of the step, up to all of it, that leaves no variable negative. */
static double longest_length(const solver *s)
{
    double length = 1;
    for (size_t i = 0; i < s->points.rows; i++) {
        length = shorten(length, s->at[i].dual, s->step[i].dual);
        length = shorten(length, s->at[i].room, s->step[i].room);
        length = shorten(length, s->at[i].surplus, s->step[i].surplus);
        length = shorten(length, s->at[i].loss, s->step[i].loss);
    }
    return length;
}

static row_variables moved(const solver *s, size_t i, double length)
{
    row_variables at = s->at[i], step = s->step[i];
    return (row_variables){at.dual + length * step.dual, at.room + length * step.room,
                           at.surplus + length * step.surplus, at.loss + length * step.loss};
}

static double gap_after(const solver *s, double length)
{
    double gap = 0;
    for (size_t i = 0; i < s->points.rows; i++) {
        row_variables at = moved(s, i, length);
        gap += at.dual * at.surplus + at.room * at.loss;
    }
    return gap;
}

/* Returns the duality gap, as a share of the sum of the duals. */
static double take_step(fsp_run *run, const solver *s)
{
    size_t count = s->points.rows;
    memset(s->step, 0, count * sizeof *s->step);
    double gap = gap_after(s, 0), duals = 0;
    find_step(run, s, 0);
    double left = gap_after(s, longest_length(s)) / gap;
    find_step(run, s, left * left * left * gap / (2 * (double)count));
    double length = 0.995 * longest_length(s);
    add_multiple(length, s->weight_step, s->points.columns, s->weights);
    for (size_t i = 0; i < count; i++) {
        s->at[i] = moved(s, i, length);
        duals += s->at[i].dual;
    }
    return gap_after(s, 0) / duals;
}

/* Puts at its bound each dual that is heading there. The free ones restore the sum of 0; false if
 * they cannot. */
static bool round_to_bounds(const solver *s, const svm_problem *rounded)
{
    double largest = 0, excess = 0;
    for (size_t i = 0; i < rounded->count; i++)
        largest = fmax(largest, s->at[i].dual);
    for (size_t i = 0; i < rounded->count; i++) {
        row_variables at = s->at[i];
        double cost = fabs(rounded->limits[i]), scale = fmin(cost, largest);
        double dual = at.dual < scale * at.surplus ? 0 : at.room < scale * at.loss ? cost : at.dual;
        rounded->coefficients[i] = svm_label(rounded, i) * fmin(dual, cost);
        rounded->residuals[i] = svm_label(rounded, i);
        excess += rounded->coefficients[i];
    }
    double sign = excess > 0 ? -1 : 1, room = 0;
    for (size_t i = 0; i < rounded->count; i++)
        room += svm_is_free(rounded, i) ? svm_room(rounded, i, sign) : 0;
    if (!(room > 2 * fabs(excess)))
        return fabs(excess) <= 1e-13 * largest;
    for (size_t i = 0; i < rounded->count; i++)
        if (svm_is_free(rounded, i))
            rounded->coefficients[i] -= excess * (svm_room(rounded, i, sign) / room);
    return true;
}

fsp_status svm_interior_point(fsp_run *run, svm_kernel kernel, double tolerance,
                              const svm_problem *problem, size_t *iterations)
{
    size_t count = problem->count;
    solver s = {.problem = problem};
    svm_problem rounded = *problem;
    FSP_TRY(solver_new(run, kernel.points, &s));
    TRY_SCRATCH(run, rounded.coefficients, count);
    TRY_SCRATCH(run, rounded.residuals, count);
    row_list all = {problem->rows, count};
    double least = svm_violation(problem), gap = 1;
    for (size_t step = 0; step < MOST_STEPS && least > tolerance && gap > 1e-30; step++) {
        FSP_TRY(run_poll(run));
        if (!factor_system(run, &s))
            break;
        gap = take_step(run, &s);
        ++*iterations;
        if (!(gap < 1e-5) || !round_to_bounds(&s, &rounded))
            continue;
        FSP_TRY(
            svm_kernel_subtract(run, kernel, all, rounded.coefficients, all, rounded.residuals));
        double violation = svm_violation(&rounded);
        if (violation < least) {
            least = violation;
            memcpy(problem->coefficients, rounded.coefficients, count * sizeof(double));
            memcpy(problem->residuals, rounded.residuals, count * sizeof(double));
        }
    }
    return FSP_OK;
}
