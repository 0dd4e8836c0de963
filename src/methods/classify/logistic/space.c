#include "methods/classify/logistic/space.h"

#include "kernels/kernels.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

fsp_status space_diagonal(fsp_run *run, centred_rows rows, size_t columns, weight_space *space)
{
    *space = (weight_space){
        .kind = SPACE_DIAGONAL, .rows = rows, .size = rows.data->features, .columns = columns};
    TRY_SCRATCH(run, space->centre, space->size);
    TRY_SCRATCH(run, space->diagonal, space->size + 1);
    return FSP_OK;
}

static fsp_status space_of_span(fsp_run *run, data_span span, size_t columns, weight_space *space)
{
    *space = (weight_space){.kind = SPACE_SPAN,
                            .rows = {.data = span.data, .mean = span.mean},
                            .span = span,
                            .size = span.data->rows,
                            .columns = columns};
    TRY_SCRATCH(run, space->centre, space->size);
    TRY_SCRATCH(run, space->diagonal, space->size + 1);
    return matrix_new(run, space->size, space->size, &space->factor);
}

fsp_status space_factored(fsp_run *run, const fsp_data *data, size_t columns, double cost,
                          double single_below, weight_space *space)
{
    bool wide = data->rows < data->features;
    if (wide) {
        /* Beyond this, rounding in X X' hides small features that the penalty would let count. */
        const double most_scatter = 1e14;
        data_span span;
        FSP_TRY(span_of(run, data, &span));
        if (cost * span.scatter < most_scatter)
            return space_of_span(run, span, columns, space);
    }
    centred_rows rows;
    FSP_TRY(rows_dense(run, data, single_below, &rows));
    FSP_TRY(space_diagonal(run, rows, columns, space));
    if (data->features > LARGEST_FACTOR)
        return FSP_OK;
    space->kind = SPACE_FEATURES;
    return matrix_new(run, space->size + 1, space->size + 1, &space->factor);
}

size_t space_gradient_length(const weight_space *space)
{
    return (space->size + 1) * space->columns;
}

/* Where a point holds W or A. */
static size_t coefficients_start(const weight_space *space)
{
    return space->kind == SPACE_SPAN ? space_gradient_length(space) : 0;
}

size_t space_point_length(const weight_space *space)
{
    return space_gradient_length(space) +
           (space->kind == SPACE_SPAN) * space->size * space->columns;
}

static matrix coordinates(const weight_space *space, const double *values)
{
    return matrix_of(values, space->size, space->columns);
}

double space_dot(const weight_space *space, const double *a, const double *b)
{
    return kernels()->vector->dot(a, b + coefficients_start(space), space->size * space->columns);
}

fsp_status space_margins(fsp_run *run, const weight_space *space, const double *point,
                         matrix margins)
{
    if (space->kind == SPACE_SPAN)
        memcpy(margins.values, point, space->size * space->columns * sizeof *point);
    else
        FSP_TRY(rows_times(run, &space->rows, coordinates(space, point), margins));
    for (size_t i = 0; i < margins.rows; i++)
        add_multiple(1, point + space->size * space->columns, space->columns,
                     matrix_row(margins, i));
    return FSP_OK;
}

fsp_status space_gradient(fsp_run *run, const weight_space *space, const double *point,
                          matrix residuals, double *gradient)
{
    size_t count = space->size * space->columns;
    if (space->kind == SPACE_SPAN)
        memcpy(gradient, residuals.values, count * sizeof *gradient);
    else
        FSP_TRY(rows_combine(run, &space->rows, residuals, coordinates(space, gradient)));
    add_multiple(1, point + coefficients_start(space), count, gradient);
    memset(gradient + count, 0, space->columns * sizeof *gradient);
    for (size_t i = 0; i < residuals.rows; i++)
        add_multiple(1, matrix_row(residuals, i), space->columns, gradient + count);
    return FSP_OK;
}

/* With fewer rows than features most of the Hessian's eigenvalues are equal, which is worth more
 * than a level diagonal: then only the features that stand out are scaled. */
static fsp_status invert_diagonal(fsp_run *run, weight_space *space, const double *curvatures)
{
    const double standing_out = 30;
    const double correlation = 10; /* by how much the diagonal understates the steep directions */
    FSP_TRY(rows_squares(run, &space->rows, curvatures, space->diagonal));
    FSP_TRY(rows_combine(run, &space->rows, matrix_of(curvatures, space->rows.data->rows, 1),
                         matrix_of(space->centre, space->size, 1)));
    double logarithms = 0;
    for (size_t j = 0; j < space->size; j++) {
        double sum = space->centre[j];
        space->centre[j] = sum * space->diagonal[space->size];
        space->diagonal[j] = fabs(space->diagonal[j] - sum * space->centre[j]);
        logarithms += log(1 + space->diagonal[j]);
    }

    double typical = exp(logarithms / (double)space->size);
    double level = space->rows.data->rows < space->size ? standing_out : 0;
    for (size_t j = 0; j < space->size; j++)
        space->diagonal[j] = (1 + level) / correlation / (1 + space->diagonal[j] + level * typical);
    return FSP_OK;
}

/* In the span the Hessian is I + D X X', which is D times the symmetric inverse(D) + X X'. */
static fsp_status factor_hessian(fsp_run *run, weight_space *space, const double *curvatures)
{
    const double above_rounding = 1 + 1e-11;
    matrix factor = space->factor;
    bool in_span = space->kind == SPACE_SPAN;
    if (!in_span)
        FSP_TRY(rows_scatter(run, &space->rows, curvatures, factor));
    for (size_t i = 0; i < factor.rows; i++) {
        double *row = matrix_row(factor, i);
        if (in_span) {
            memcpy(row, matrix_row(space->span.gram, i), (i + 1) * sizeof *row);
            space->diagonal[i] = 1 / curvatures[i];
            space->centre[i] = 1;
        }
        row[i] = row[i] * above_rounding + (in_span ? space->diagonal[i] : i < space->size);
    }
    if (!cholesky_factor(run, factor))
        return run_fail(run, FSP_ERROR_NUMERIC,
                        "the Hessian is singular; put standardize before it");
    if (in_span)
        cholesky_solve(run, factor, matrix_of(space->centre, space->size, 1));
    return FSP_OK;
}

fsp_status space_set_curvatures(fsp_run *run, weight_space *space, const double *curvatures)
{
    double total = 0;
    for (size_t i = 0; i < space->rows.data->rows; i++)
        total += curvatures[i];
    space->diagonal[space->size] = 1 / total;
    return space->kind == SPACE_DIAGONAL ? invert_diagonal(run, space, curvatures)
                                         : factor_hessian(run, space, curvatures);
}

/* The intercepts are eliminated exactly, which centres the rows where the curvature is. */
static void solve_diagonal(const weight_space *space, const double *gradient, double *direction)
{
    size_t columns = space->columns, last = space->size * columns;
    for (size_t c = 0; c < columns; c++) {
        double pull = gradient[last + c], shift = 0;
        for (size_t j = 0; j < space->size; j++) {
            double solved =
                (gradient[j * columns + c] - pull * space->centre[j]) * space->diagonal[j];
            direction[j * columns + c] = solved;
            shift += solved * space->centre[j];
        }
        direction[last + c] = pull * space->diagonal[space->size] - shift;
    }
}

/* The intercepts' equations come down to this: the coefficients of each margin sum to 0. */
static void solve_in_span(fsp_run *run, const weight_space *space, const double *gradient,
                          double *direction)
{
    size_t columns = space->columns;
    matrix solved = coordinates(space, direction + coefficients_start(space));
    double *intercepts = direction + space->size * columns, total = 0;
    for (size_t i = 0; i < space->size; i++)
        for (size_t c = 0; c < columns; c++)
            matrix_row(solved, i)[c] = gradient[i * columns + c] * space->diagonal[i];
    cholesky_solve(run, space->factor, solved);
    for (size_t i = 0; i < space->size; i++)
        total += space->centre[i];
    memset(intercepts, 0, columns * sizeof *intercepts);
    for (size_t i = 0; i < space->size; i++)
        add_multiple(1 / total, matrix_row(solved, i), columns, intercepts);
    for (size_t i = 0; i < space->size; i++)
        add_multiple(-space->centre[i], intercepts, columns, matrix_row(solved, i));
    matrix_multiply(run, 1, space->span.gram, solved, 0, coordinates(space, direction));
}

void space_solve(fsp_run *run, const weight_space *space, const double *gradient, double *direction)
{
    if (space->kind == SPACE_DIAGONAL) {
        solve_diagonal(space, gradient, direction);
    } else if (space->kind == SPACE_SPAN) {
        solve_in_span(run, space, gradient, direction);
    } else {
        memcpy(direction, gradient, space_gradient_length(space) * sizeof *direction);
        cholesky_solve(run, space->factor, matrix_of(direction, space->size + 1, space->columns));
    }
}

fsp_status space_weights(fsp_run *run, const weight_space *space, const double *point,
                         matrix *weights)
{
    matrix by_coordinate = coordinates(space, point + coefficients_start(space));
    FSP_TRY(matrix_new(run, space->columns, space->size, weights));
    for (size_t j = 0; j < space->size; j++)
        for (size_t c = 0; c < space->columns; c++)
            matrix_row(*weights, c)[j] = matrix_row(by_coordinate, j)[c];
    return space->kind == SPACE_SPAN ? span_directions(run, &space->span, *weights, weights)
                                     : FSP_OK;
}
