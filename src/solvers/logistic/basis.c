#include "solvers/logistic/basis.h"

#include "kernels/kernels.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

fsp_status basis_diagonal(fsp_run *run, training_rows rows, size_t columns, weight_basis *basis)
{
    *basis = (weight_basis){
        .kind = BASIS_DIAGONAL, .rows = rows, .size = rows.data->features, .columns = columns};
    TRY_SCRATCH(run, basis->centre, basis->size);
    TRY_SCRATCH(run, basis->diagonal, basis->size + 1);
    return FSP_OK;
}

static fsp_status basis_of_span(fsp_run *run, data_span span, size_t columns, weight_basis *basis)
{
    *basis = (weight_basis){.kind = BASIS_SPAN,
                            .rows = {.data = span.data, .mean = span.mean},
                            .span = span,
                            .size = span.data->rows,
                            .columns = columns};
    TRY_SCRATCH(run, basis->centre, basis->size);
    TRY_SCRATCH(run, basis->diagonal, basis->size + 1);
    return matrix_new(run, basis->size, basis->size, &basis->factor);
}

fsp_status basis_factored(fsp_run *run, const fsp_data *data, size_t columns, double cost,
                          double float_limit, weight_basis *basis)
{
    bool wide = data->rows < data->features;
    if (wide) {
        /* Beyond this, rounding in X X' hides small features that the penalty would let count. */
        const double most_scatter = 1e14;
        data_span span;
        FSP_TRY(span_of(run, data, &span));
        if (cost * span.scatter < most_scatter)
            return basis_of_span(run, span, columns, basis);
    }
    training_rows rows;
    FSP_TRY(rows_of(run, data, columns, float_limit, &rows));
    FSP_TRY(basis_diagonal(run, rows, columns, basis));
    if (data->features > LARGEST_FACTOR)
        return FSP_OK;
    basis->kind = BASIS_FEATURES;
    return matrix_new(run, basis->size + 1, basis->size + 1, &basis->factor);
}

size_t basis_gradient_length(const weight_basis *basis)
{
    return (basis->size + 1) * basis->columns;
}

/* Where a point holds W or A. */
static size_t coefficients_start(const weight_basis *basis)
{
    return basis->kind == BASIS_SPAN ? basis_gradient_length(basis) : 0;
}

size_t basis_point_length(const weight_basis *basis)
{
    return basis_gradient_length(basis) +
           (basis->kind == BASIS_SPAN) * basis->size * basis->columns;
}

static matrix coordinates(const weight_basis *basis, const double *values)
{
    return matrix_of(values, basis->size, basis->columns);
}

double basis_dot(const weight_basis *basis, const double *a, const double *b)
{
    return kernels()->vector->dot(a, b + coefficients_start(basis), basis->size * basis->columns);
}

fsp_status basis_margins(fsp_run *run, const weight_basis *basis, const double *point,
                         matrix margins)
{
    if (basis->kind == BASIS_SPAN)
        memcpy(margins.values, point, basis->size * basis->columns * sizeof *point);
    else
        FSP_TRY(rows_times(run, &basis->rows, coordinates(basis, point), margins));
    for (size_t i = 0; i < margins.rows; i++)
        add_multiple(1, point + basis->size * basis->columns, basis->columns,
                     matrix_row(margins, i));
    return FSP_OK;
}

fsp_status basis_gradient(fsp_run *run, const weight_basis *basis, const double *point,
                          matrix residuals, double *gradient)
{
    size_t count = basis->size * basis->columns;
    if (basis->kind == BASIS_SPAN)
        memcpy(gradient, residuals.values, count * sizeof *gradient);
    else
        FSP_TRY(rows_combine(run, &basis->rows, residuals, coordinates(basis, gradient)));
    add_multiple(1, point + coefficients_start(basis), count, gradient);
    memset(gradient + count, 0, basis->columns * sizeof *gradient);
    for (size_t i = 0; i < residuals.rows; i++)
        add_multiple(1, matrix_row(residuals, i), basis->columns, gradient + count);
    return FSP_OK;
}

/* With fewer rows than features most of the Hessian's eigenvalues are 1, and L-BFGS converges fast
 * on equal eigenvalues. Scaling every feature would spread them, so then only features whose
 * curvature is far above the typical one are scaled. */
static fsp_status invert_diagonal(fsp_run *run, weight_basis *basis, const double *curvatures)
{
    const double standing_out = 30;
    const double correlation = 10; /* by how much the diagonal understates the steep directions */
    column_moments moments;
    FSP_TRY(rows_moments(run, &basis->rows, curvatures, &moments));
    double logarithms = 0;
    for (size_t j = 0; j < basis->size; j++) {
        basis->centre[j] = moments.means[j];
        basis->diagonal[j] = moments.squares[j];
        logarithms += log(1 + basis->diagonal[j]);
    }

    double typical = exp(logarithms / (double)basis->size);
    double level = basis->rows.data->rows < basis->size ? standing_out : 0;
    for (size_t j = 0; j < basis->size; j++)
        basis->diagonal[j] = (1 + level) / correlation / (1 + basis->diagonal[j] + level * typical);
    return FSP_OK;
}

/* In the span the Hessian is I + D X X', which is D times the symmetric inverse(D) + X X'. */
static fsp_status factor_hessian(fsp_run *run, weight_basis *basis, const double *curvatures)
{
    const double above_rounding = 1 + 1e-11;
    matrix factor = basis->factor;
    bool in_span = basis->kind == BASIS_SPAN;
    if (!in_span)
        FSP_TRY(rows_scatter(run, &basis->rows, curvatures, factor));
    for (size_t i = 0; i < factor.rows; i++) {
        double *row = matrix_row(factor, i);
        if (in_span) {
            memcpy(row, matrix_row(basis->span.gram, i), (i + 1) * sizeof *row);
            basis->diagonal[i] = 1 / curvatures[i];
            basis->centre[i] = 1;
        }
        row[i] = row[i] * above_rounding + (in_span ? basis->diagonal[i] : i < basis->size);
    }
    if (!cholesky_factor(run, factor))
        return run_fail(run, FSP_ERROR_NUMERIC,
                        "the Hessian is singular; put standardize before it");
    if (in_span)
        cholesky_solve(run, factor, matrix_of(basis->centre, basis->size, 1));
    return FSP_OK;
}

fsp_status basis_set_curvatures(fsp_run *run, weight_basis *basis, const double *curvatures)
{
    double total = 0;
    for (size_t i = 0; i < basis->rows.data->rows; i++)
        total += curvatures[i];
    basis->diagonal[basis->size] = 1 / total;
    return basis->kind == BASIS_DIAGONAL ? invert_diagonal(run, basis, curvatures)
                                         : factor_hessian(run, basis, curvatures);
}

/* The intercepts are eliminated exactly, which centres the rows where the curvature is. */
static void solve_diagonal(const weight_basis *basis, const double *gradient, double *direction)
{
    size_t columns = basis->columns, last = basis->size * columns;
    for (size_t c = 0; c < columns; c++) {
        double pull = gradient[last + c], shift = 0;
        for (size_t j = 0; j < basis->size; j++) {
            double solved =
                (gradient[j * columns + c] - pull * basis->centre[j]) * basis->diagonal[j];
            direction[j * columns + c] = solved;
            shift += solved * basis->centre[j];
        }
        direction[last + c] = pull * basis->diagonal[basis->size] - shift;
    }
}

/* The intercepts' equations come down to this: the coefficients of each margin sum to 0. */
static void solve_in_span(fsp_run *run, const weight_basis *basis, const double *gradient,
                          double *direction)
{
    size_t columns = basis->columns;
    matrix solved = coordinates(basis, direction + coefficients_start(basis));
    double *intercepts = direction + basis->size * columns, total = 0;
    for (size_t i = 0; i < basis->size; i++)
        for (size_t c = 0; c < columns; c++)
            matrix_row(solved, i)[c] = gradient[i * columns + c] * basis->diagonal[i];
    cholesky_solve(run, basis->factor, solved);
    for (size_t i = 0; i < basis->size; i++)
        total += basis->centre[i];
    memset(intercepts, 0, columns * sizeof *intercepts);
    for (size_t i = 0; i < basis->size; i++)
        add_multiple(1 / total, matrix_row(solved, i), columns, intercepts);
    for (size_t i = 0; i < basis->size; i++)
        add_multiple(-basis->centre[i], intercepts, columns, matrix_row(solved, i));
    matrix_multiply(run, 1, basis->span.gram, solved, 0, coordinates(basis, direction));
}

void basis_solve(fsp_run *run, const weight_basis *basis, const double *gradient, double *direction)
{
    if (basis->kind == BASIS_DIAGONAL) {
        solve_diagonal(basis, gradient, direction);
    } else if (basis->kind == BASIS_SPAN) {
        solve_in_span(run, basis, gradient, direction);
    } else {
        memcpy(direction, gradient, basis_gradient_length(basis) * sizeof *direction);
        cholesky_solve(run, basis->factor, matrix_of(direction, basis->size + 1, basis->columns));
    }
}

fsp_status basis_weights(fsp_run *run, const weight_basis *basis, const double *point,
                         matrix *weights)
{
    matrix by_coordinate = coordinates(basis, point + coefficients_start(basis));
    FSP_TRY(matrix_new(run, basis->columns, basis->size, weights));
    for (size_t j = 0; j < basis->size; j++)
        for (size_t c = 0; c < basis->columns; c++)
            matrix_row(*weights, c)[j] = matrix_row(by_coordinate, j)[c];
    return basis->kind == BASIS_SPAN ? span_directions(run, &basis->span, *weights, weights)
                                     : FSP_OK;
}
