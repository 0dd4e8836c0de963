/* Each right-hand side has an iteration of its own, and they share the passes over the data. The
 * diagonal is the preconditioner: it evens out frequent and rare words. */
#include "solvers/conjugate_gradients.h"

#include <math.h>

enum { USUAL_STEPS = 150, MOST_STEPS = 10000, MOST_SIDES = 16 };

/* Of the preconditioned residual, relative to the first. */
static const double tolerance = 1e-8;

/* The matrices have a column per right-hand side. */
typedef struct iteration {
    centred_data x;
    double ridge, *inverse_diagonal;
    matrix solution, residual, direction, product, scores;
    double squares[MOST_SIDES], goals[MOST_SIDES]; /* of the residuals */
} iteration;

bool iteration_may_be_cheaper(const fsp_data *data, size_t systems, size_t sides)
{
    return span_passes_per_gram(data, systems, sides) >= USUAL_STEPS;
}

/* Measures the residuals, and makes each direction conjugate to its earlier ones. False if all
 * have converged. */
static bool turn(iteration *it)
{
    size_t sides = it->residual.columns;
    double squares[MOST_SIDES] = {0}, kept[MOST_SIDES];
    const double *residual = it->residual.values;
    for (size_t j = 0, at = 0; j < it->residual.rows; j++)
        for (size_t k = 0; k < sides; k++, at++)
            squares[k] += residual[at] * residual[at] * it->inverse_diagonal[j];
    bool unfinished = false;
    for (size_t k = 0; k < sides; k++) {
        kept[k] = it->squares[k] > 0 ? squares[k] / it->squares[k] : 0;
        it->squares[k] = squares[k];
        unfinished |= !(squares[k] <= it->goals[k]);
    }
    double *direction = it->direction.values;
    for (size_t j = 0, at = 0; j < it->residual.rows; j++)
        for (size_t k = 0; k < sides; k++, at++)
            direction[at] = residual[at] * it->inverse_diagonal[j] + kept[k] * direction[at];
    return unfinished;
}

static fsp_status advance(fsp_run *run, iteration *it)
{
    FSP_TRY(centred_times(run, &it->x, it->direction, it->scores));
    FSP_TRY(centred_transposed_times(run, &it->x, it->scores, it->product));
    size_t sides = it->residual.columns;
    double bends[MOST_SIDES] = {0}, lengths[MOST_SIDES], ridge = it->ridge;
    double *direction = it->direction.values, *product = it->product.values;
    for (size_t j = 0, at = 0; j < it->residual.rows; j++)
        for (size_t k = 0; k < sides; k++, at++) {
            product[at] += ridge * direction[at];
            bends[k] += direction[at] * product[at];
        }
    for (size_t k = 0; k < sides; k++)
        lengths[k] = it->squares[k] > it->goals[k] ? it->squares[k] / bends[k] : 0;
    for (size_t j = 0, at = 0; j < it->residual.rows; j++)
        for (size_t k = 0; k < sides; k++, at++) {
            it->solution.values[at] += lengths[k] * direction[at];
            it->residual.values[at] -= lengths[k] * product[at];
        }
    return run_poll(run);
}

static fsp_status solve_some(fsp_run *run, iteration it, matrix b, size_t most_steps, matrix result,
                             bool *converged)
{
    it.solution = it.direction = matrix_of(NULL, b.columns, b.rows);
    TRY_SCRATCH_ZEROS(run, it.solution.values, b.rows * b.columns);
    TRY_SCRATCH_ZEROS(run, it.direction.values, b.rows * b.columns);
    FSP_TRY(matrix_new_transpose(run, b, &it.residual));
    FSP_TRY(matrix_new(run, b.columns, b.rows, &it.product));
    FSP_TRY(matrix_new(run, it.x.values.rows, b.rows, &it.scores));
    *converged = !turn(&it);
    for (size_t k = 0; k < b.rows; k++)
        it.goals[k] = tolerance * tolerance * it.squares[k];
    for (size_t step = 0; step < most_steps && !*converged; step++) {
        FSP_TRY(advance(run, &it));
        *converged = !turn(&it);
    }
    matrix_transpose(it.solution, result);
    return FSP_OK;
}

fsp_status conjugate_gradients(fsp_run *run, const data_span *span, double ridge, matrix b,
                               matrix *result)
{
    iteration it = {.x = span->x, .ridge = ridge};
    FSP_TRY(matrix_new(run, b.rows, b.columns, result));
    TRY_SCRATCH(run, it.inverse_diagonal, b.columns);
    for (size_t j = 0; j < b.columns; j++)
        it.inverse_diagonal[j] = 1 / (span->squares[j] + ridge);

    size_t most_steps = (size_t)fmin(span_passes_per_gram(span->data, 1, b.rows), MOST_STEPS);
    bool converged = true;
    for (size_t first = 0; first < b.rows && converged; first += MOST_SIDES) {
        arena mark = run->scratch;
        size_t count = min_size(MOST_SIDES, b.rows - first);
        FSP_TRY(solve_some(run, it, matrix_rows(b, first, count), most_steps,
                           matrix_rows(*result, first, count), &converged));
        arena_rewind(&run->scratch, mark);
    }
    if (!converged && most_steps == MOST_STEPS)
        return run_fail(run, FSP_ERROR_NUMERIC,
                        "did not converge in %d steps; raise the penalty or shrinkage", MOST_STEPS);
    if (!converged)
        result->values = NULL;
    return FSP_OK;
}
