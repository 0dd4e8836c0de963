/* Each right-hand side has an iteration of its own, and they share the passes over the data.
 *
 * What slows it down is that a few columns, such as frequent words, are far longer than the rest.
 * For X'X, dividing by the diagonal evens them out. For X X' the preconditioner is F F' + c I,
 * where F holds the longest columns, and c is the ridge plus the mean diagonal that the others
 * leave. Its inverse is a multiple of I - F inverse(F'F + c I) F'. */
#include "solvers/conjugate_gradients.h"

#include "base/sort.h"
#include "kernels/vector.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

enum { USUAL_STEPS = 150, MOST_STEPS = 10000, MOST_SIDES = 16, LONG_COLUMNS = 384 };

/* Of the preconditioned residual, relative to the first. */
static const double tolerance = 1e-7;

bool iteration_may_be_cheaper(const fsp_data *data, size_t systems, size_t sides)
{
    return span_passes_per_gram(data, systems, sides) >= USUAL_STEPS;
}

typedef struct gram_system {
    const data_span *span;
    double ridge;
    centred_data longest; /* F */
    matrix factor;        /* of F'F + c I; no values if the data is not wide */
} gram_system;

static fsp_status factor_longest(fsp_run *run, gram_system *system)
{
    const data_span *span = system->span;
    fsp_data part = {.rows = span->data->rows,
                     .features = min_size(LONG_COLUMNS, span->data->features)};
    ranked *order;
    int32_t *columns;
    double *means, rest = span->scatter;
    FSP_TRY(rank_by_score(run, span->squares, span->data->features, &order));
    TRY_SCRATCH(run, columns, part.features);
    TRY_SCRATCH(run, means, part.features);
    for (size_t j = 0; j < part.features; j++) {
        columns[j] = (int32_t)order[j].index;
        means[j] = span->mean[columns[j]];
        rest -= order[j].score;
    }
    fsp_status status = data_gather_columns(run, span->data, columns, &part);
    arena_move(&run->scratch, &part.memory);
    FSP_TRY(status);
    FSP_TRY(centred_prepare(run, &part, means, &system->longest));
    system->longest.in_doubles = true;
    system->longest.row_scales = span->x.row_scales;
    FSP_TRY(centred_gather_scales(run, &span->x, columns, part.features,
                                  &system->longest.column_scales));

    matrix *factor = &system->factor;
    FSP_TRY(matrix_new(run, part.features, part.features, factor));
    FSP_TRY(centred_gram(run, &system->longest, false, *factor));
    double c = fmax(system->ridge + rest / (double)part.rows, 1e-10 * span->scatter);
    for (size_t j = 0; j < part.features; j++)
        matrix_row(*factor, j)[j] += c;
    return cholesky_factor(run, *factor)
               ? FSP_OK
               : run_fail(run, FSP_ERROR_NUMERIC, "the values are too large; rescale them");
}

/* The matrices have a column per right-hand side. */
typedef struct iteration {
    matrix solution, residual, direction, product, room;
    double squares[MOST_SIDES], goals[MOST_SIDES]; /* of the preconditioned residuals */
} iteration;

static fsp_status precondition(fsp_run *run, const gram_system *system, const iteration *it,
                               matrix result)
{
    matrix residual = it->residual, along = matrix_rows(it->room, 0, system->factor.rows);
    if (!system->factor.values) {
        for (size_t j = 0; j < residual.rows; j++) {
            double scale = 1 / (system->span->squares[j] + system->ridge);
            for (size_t k = 0; k < residual.columns; k++)
                matrix_row(result, j)[k] = scale * matrix_row(residual, j)[k];
        }
        return FSP_OK;
    }
    FSP_TRY(centred_transposed_times(run, &system->longest, residual, along));
    cholesky_solve(run, system->factor, along);
    FSP_TRY(centred_times(run, &system->longest, along, result));
    for (size_t at = 0; at < result.rows * result.columns; at++)
        result.values[at] = residual.values[at] - result.values[at];
    return FSP_OK;
}

static void multiply_columns(matrix a, matrix b, double sums[MOST_SIDES])
{
    for (size_t k = 0; k < a.columns; k++) {
        double sum = 0;
        for (size_t i = 0; i < a.rows; i++)
            sum += matrix_row(a, i)[k] * matrix_row(b, i)[k];
        sums[k] = sum;
    }
}

/* Measures the residuals, and makes each direction conjugate to its earlier ones. */
static fsp_status turn(fsp_run *run, const gram_system *system, iteration *it, bool *converged)
{
    matrix downhill = it->product;
    double squares[MOST_SIDES] = {0};
    FSP_TRY(precondition(run, system, it, downhill));
    multiply_columns(it->residual, downhill, squares);
    *converged = true;
    for (size_t k = 0; k < downhill.columns; k++) {
        double kept = it->squares[k] > 0 ? squares[k] / it->squares[k] : 0;
        for (size_t i = 0; i < downhill.rows; i++)
            matrix_row(it->direction, i)[k] =
                matrix_row(downhill, i)[k] + kept * matrix_row(it->direction, i)[k];
        it->squares[k] = squares[k];
        *converged &= squares[k] <= it->goals[k];
    }
    return FSP_OK;
}

static fsp_status advance(fsp_run *run, const gram_system *system, const iteration *it)
{
    matrix direction = it->direction, product = it->product;
    double bends[MOST_SIDES] = {0};
    FSP_TRY(span_gram_times(run, system->span, direction, it->room, product));
    add_multiple(system->ridge, direction.values, product.rows * product.columns, product.values);
    multiply_columns(direction, product, bends);
    for (size_t k = 0; k < product.columns; k++) {
        double length = it->squares[k] > it->goals[k] ? it->squares[k] / bends[k] : 0;
        for (size_t i = 0; i < product.rows; i++) {
            matrix_row(it->solution, i)[k] += length * matrix_row(direction, i)[k];
            matrix_row(it->residual, i)[k] -= length * matrix_row(product, i)[k];
        }
    }
    return run_poll(run);
}

static fsp_status solve_some(fsp_run *run, const gram_system *system, matrix b, size_t most_steps,
                             matrix result, bool *converged)
{
    const fsp_data *data = system->span->data;
    iteration it = {0};
    it.solution = it.direction = matrix_of(NULL, b.columns, b.rows);
    TRY_SCRATCH_ZEROS(run, it.solution.values, b.rows * b.columns);
    TRY_SCRATCH_ZEROS(run, it.direction.values, b.rows * b.columns);
    FSP_TRY(matrix_new_transpose(run, b, &it.residual));
    FSP_TRY(matrix_new(run, b.columns, b.rows, &it.product));
    FSP_TRY(matrix_new(run, max_size(data->rows, data->features), b.rows, &it.room));
    FSP_TRY(turn(run, system, &it, converged));
    for (size_t k = 0; k < b.rows; k++)
        it.goals[k] = tolerance * tolerance * it.squares[k];
    for (size_t step = 0; step < most_steps && !*converged; step++) {
        FSP_TRY(advance(run, system, &it));
        FSP_TRY(turn(run, system, &it, converged));
    }
    matrix_transpose(it.solution, result);
    return FSP_OK;
}

fsp_status conjugate_gradients(fsp_run *run, const data_span *span, double ridge, matrix b,
                               bool *solved)
{
    arena start = run->scratch;
    gram_system system = {span, .ridge = ridge};
    matrix result;
    FSP_TRY(matrix_new(run, b.rows, b.columns, &result));
    if (span->wide)
        FSP_TRY(factor_longest(run, &system));
    size_t most_steps = (size_t)fmin(span_passes_per_gram(span->data, 1, b.rows), MOST_STEPS);
    *solved = true;
    for (size_t first = 0; first < b.rows && *solved; first += MOST_SIDES) {
        arena mark = run->scratch;
        size_t count = min_size(MOST_SIDES, b.rows - first);
        FSP_TRY(solve_some(run, &system, matrix_rows(b, first, count), most_steps,
                           matrix_rows(result, first, count), solved));
        arena_rewind(&run->scratch, mark);
    }
    if (!*solved && most_steps == MOST_STEPS)
        return run_fail(run, FSP_ERROR_NUMERIC,
                        "did not converge in %d steps; raise the penalty or shrinkage", MOST_STEPS);
    for (size_t k = 0; *solved && k < b.rows; k++)
        memcpy(matrix_row(b, k), matrix_row(result, k), b.columns * sizeof *b.values);
    arena_rewind(&run->scratch, start);
    return FSP_OK;
}
