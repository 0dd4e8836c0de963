/* Ridge regression of the class targets H on the centred data X: the W that minimises
 * |X W - H|^2 + r |W|^2, where r is `penalty` times the mean diagonal of X X'. It is
 * X' inverse(X X' + r I) H for wide data, and inverse(X'X + r I) X'H otherwise, or by
 * conjugate gradients where the Gram matrix would cost more. */
#include "data/class_moments.h"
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

static fsp_status solve(fsp_run *run, const data_span *span, const stage_candidate *candidate)
{
    const ridge_params *params = candidate->params;
    double ridge = params->penalty * span->scatter / span->mass;
    matrix sides, directions, components;
    bool solved = false;
    FSP_TRY(span->wide ? class_targets_by_class(run, span, 1, &sides)
                       : targets_times_data(run, span, &sides));
    if (!span->gram.values)
        FSP_TRY(conjugate_gradients(run, span, ridge, sides, &solved));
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
    if (!iterates)
        FSP_TRY(span_form_gram(run, &span));
    for (size_t i = 0; i < count; i++) {
        arena mark = run->scratch;
        FSP_TRY(solve(run, &span, &candidates[i]));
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
