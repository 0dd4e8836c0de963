/* Ridge regression of the class targets H on the centred data X: the W that minimises
 * |X W - H|^2 + r |W|^2, where r is `penalty` times the mean diagonal of X X'. It is
 * X' inverse(X X' + r I) H for wide data, and inverse(X'X + r I) X'H otherwise, or by
 * conjugate gradients where the Gram matrix would cost more.
 *
 * It has an output for each class, and takes O((n + c) d min(n, d)) time. On large float32 data
 * the Gram matrix is formed in floats, and the result is corrected in doubles until it moves by
 * under 1e-6. */
#include "data/class_moments.h"
#include "kernels/kernels.h"
#include "linalg/triangles.h"
#include "methods/project/class_targets.h"
#include "methods/project/units.h"
#include "pipeline/interface/linear.h"
#include "solvers/conjugate_gradients.h"

#include <math.h>
#include <string.h>

typedef struct ridge_params {
    double penalty;
    scale_choice scale;
} ridge_params;

static const param entries[] = {
    {PARAM(ridge_params, penalty, PARAM_REAL), .default_text = "0.3", .above_min = true, .max = 1e9,
     .help = "As a share of the samples' mean squared distance from their mean"},
    SCALE_PARAM(ridge_params),
    {0},
};

static fsp_status targets_times_data(fsp_run *run, const data_span *span, matrix *sides)
{
    class_moments moments;
    FSP_TRY(weighted_class_moments_of(run, span->data, &moments));
    class_means_to_products(span, &moments, sqrt(span->mass));
    *sides = moments.means;
    return FSP_OK;
}

static fsp_status solve_by_gram(fsp_run *run, data_span span, double ridge, matrix sides,
                                bool *solved)
{
    if (span.gram.values) /* other candidates share it */
        TRY_COPY(run, &run->scratch, span.gram.values, span.gram.values,
                 span.gram.rows * span.gram.stride);
    else
        FSP_TRY(span_form_gram(run, &span));
    for (size_t i = 0; i < span.gram.rows; i++)
        matrix_row(span.gram, i)[i] += ridge;
    *solved = cholesky_factor(run, span.gram);
    if (*solved)
        cholesky_solve_rows(run, span.gram, sides);
    return FSP_OK;
}

/* Floats halve the time of the Gram matrix. That must repay the passes that correct the result. */
static bool floats_are_cheaper(const data_span *span)
{
    enum { LEAST_SIZE = 512, SIZE_A_SIDE = 32 };
    const fsp_data *data = span->data;
    return span_fits_floats(span) && min_size(data->rows, data->features) >=
                                         max_size(LEAST_SIZE, SIZE_A_SIDE * data->classes);
}

/* Iterative refinement: the Gram matrix is formed in floats, and residuals are taken from the data
 * in doubles. Leaves `sides` alone if the corrections do not fade. */
static fsp_status solve_by_refinement(fsp_run *run, const data_span *span, double ridge,
                                      matrix sides, bool *solved)
{
    enum { MOST_STEPS = 4 };
    const double tolerance = 1e-6; /* of the last correction; the error that it leaves is smaller */
    data_span rounded = *span;
    rounded.x.in_doubles = false;
    FSP_TRY(span_form_gram(run, &rounded));
    for (size_t i = 0; i < rounded.gram.rows; i++)
        matrix_row(rounded.gram, i)[i] += ridge;
    *solved = false;
    if (!cholesky_factor(run, rounded.gram))
        return FSP_OK;
    matrix goal, solution, excess, room;
    FSP_TRY(matrix_new_transpose(run, sides, &goal));
    FSP_TRY(matrix_new_transpose(run, sides, &solution));
    FSP_TRY(matrix_new(run, goal.rows, goal.columns, &excess));
    FSP_TRY(matrix_new(run, max_size(span->data->rows, span->data->features), goal.columns, &room));
    cholesky_solve(run, rounded.gram, solution);
    size_t count = goal.rows * goal.columns;
    double length = sqrt(kernels()->vector->dot(solution.values, solution.values, count));
    for (size_t step = 0; step < MOST_STEPS && !*solved; step++) {
        FSP_TRY(span_gram_times(run, span, solution, room, excess));
        add_multiple(ridge, solution.values, count, excess.values);
        add_multiple(-1, goal.values, count, excess.values);
        cholesky_solve(run, rounded.gram, excess);
        add_multiple(-1, excess.values, count, solution.values);
        double moved = sqrt(kernels()->vector->dot(excess.values, excess.values, count));
        *solved = moved <= tolerance * length;
    }
    if (*solved)
        matrix_transpose(solution, sides);
    return FSP_OK;
}

static fsp_status solve(fsp_run *run, const data_span *span, bool iterates,
                        const stage_candidate *candidate)
{
    const ridge_params *params = candidate->params;
    double ridge = params->penalty * span->scatter / span->mass;
    matrix sides, directions, components;
    bool solved = false;
    FSP_TRY(span->wide ? class_targets_by_class(run, span, 1, &sides)
                       : targets_times_data(run, span, &sides));
    arena mark = run->scratch;
    if (!span->gram.values)
        FSP_TRY((iterates ? conjugate_gradients : solve_by_refinement)(run, span, ridge, sides,
                                                                       &solved));
    arena_rewind(&run->scratch, mark);
    if (!solved)
        FSP_TRY(solve_by_gram(run, *span, ridge, sides, &solved));
    if (!solved)
        return run_fail(run, FSP_ERROR_DATA, "a penalty of %g is too small for this data; raise it",
                        params->penalty);
    FSP_TRY(span_directions(run, span, sides, &directions));
    FSP_TRY(linear_add(run, candidate->state, span->mean, directions.rows, &components));
    memcpy(components.values, directions.values,
           directions.rows * directions.columns * sizeof *directions.values);
    multiply_columns_by(span->x.column_scales, components);
    return FSP_OK;
}

static fsp_status fit_scaled(fsp_run *run, const stage_candidate *candidates, size_t count,
                             const fsp_data *train, bool standardized)
{
    data_span span;
    bool iterates = iteration_may_be_cheaper(train, count, train->classes);
    FSP_TRY(span_claim(run, train, iterates ? 0 : 2, 2 * train->classes));
    FSP_TRY(span_begin(run, train, SPAN_WEIGHTED | (standardized ? SPAN_STANDARDIZED : 0), &span));
    if (span.scatter == 0)
        return run_fail(run, FSP_ERROR_DATA, "all training samples are the same");
    if (!iterates && (count > 1 || !floats_are_cheaper(&span)))
        FSP_TRY(span_form_gram(run, &span));
    for (size_t i = 0; i < count; i++) {
        arena mark = run->scratch;
        FSP_TRY(solve(run, &span, iterates, &candidates[i]));
        arena_rewind(&run->scratch, mark);
        FSP_TRY(run_progress(run, (double)(i + 1) / (double)count));
    }
    return FSP_OK;
}

static scale_choice scale_of(const void *params)
{
    return ((const ridge_params *)params)->scale;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    return fit_by_scale(run, (scaled_fit){scale_of, fit_scaled}, candidates, count, train);
}

const fsp_stage ridge_stage = {
    .name = "ridge",
    .summary = "Ridge regression on the classes, with one output for each",
    .role = STAGE_PROJECT,
    .needs = FSP_NEEDS_LABELS,
    .params = &(const param_table){sizeof(ridge_params), entries},
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .fit_many = fit_many,
    .validate = linear_validate,
    .apply = linear_apply,
};
