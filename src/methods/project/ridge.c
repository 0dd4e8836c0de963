/* Ridge regression of the class targets H on the centred data X: the W that minimises
 * |X W - H|^2 + r |W|^2, where r is `penalty` times the mean diagonal of X X'. It is
 * X' inverse(X X' + r I) H for wide data, and inverse(X'X + r I) X'H otherwise. */
#include "data/moments.h"
#include "linalg/triangles.h"
#include "methods/project/class_targets.h"
#include "pipeline/interface/linear.h"
#include "solvers/span.h"

#include <string.h>

typedef struct ridge_params {
    double penalty;
} ridge_params;

static const param entries[] = {
    {PARAM(ridge_params, penalty, PARAM_REAL), .default_text = "0.3", .above_min = true, .max = 1e9,
     .help = "As a share of the samples' mean squared distance from their mean"},
    {0},
};

/* H'X without H: as X's columns sum to zero, row k is sqrt(n / n_k) times the sum over class k. */
static fsp_status targets_times_data(fsp_run *run, const data_span *span, matrix *sides)
{
    const fsp_data *train = span->data;
    size_t *sizes, present;
    double *centred, *sums;
    FSP_TRY(data_class_sizes(run, train, &sizes, &present));
    TRY_SCRATCH(run, centred, train->features);
    TRY_SCRATCH_ZEROS(run, sums, train->classes * train->features);
    *sides = matrix_of(sums, train->classes, train->features);
    for (size_t i = 0; i < train->rows; i++) {
        size_t label = (size_t)train->labels[i];
        double *sum = matrix_row(*sides, label);
        double weight = sqrt((double)train->rows / (double)sizes[label]);
        centre_row(train, i, span->mean, centred);
        for (size_t j = 0; j < train->features; j++)
            sum[j] += weight * centred[j];
    }
    return FSP_OK;
}

static fsp_status solve(fsp_run *run, const data_span *span, const stage_candidate *candidate)
{
    const ridge_params *params = candidate->params;
    matrix system = span->gram, sides, directions, components;
    TRY_COPY(run, &run->scratch, system.values, span->gram.values, system.rows * system.stride);
    for (size_t i = 0; i < system.rows; i++)
        matrix_row(system, i)[i] += params->penalty * span->scatter / (double)span->data->rows;
    if (!cholesky_factor(run, system))
        return run_fail(run, FSP_ERROR_DATA, "a penalty of %g is too small for this data; raise it",
                        params->penalty);
    FSP_TRY(span->wide ? class_targets_by_class(run, span->data, 1, &sides)
                       : targets_times_data(run, span, &sides));
    cholesky_solve_rows(run, system, sides);
    FSP_TRY(span_directions(run, span, sides, &directions));
    FSP_TRY(linear_add(run, candidate->state, span->mean, directions.rows, &components));
    memcpy(components.values, directions.values,
           directions.rows * directions.columns * sizeof *directions.values);
    return FSP_OK;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    data_span span;
    FSP_TRY(span_claim(run, train, 2, 2 * train->classes));
    FSP_TRY(span_of(run, train, &span));
    if (span.scatter == 0)
        return run_fail(run, FSP_ERROR_DATA, "all training samples are the same");
    for (size_t i = 0; i < count; i++) {
        arena mark = run->scratch;
        FSP_TRY(solve(run, &span, &candidates[i]));
        arena_rewind(&run->scratch, mark);
        FSP_TRY(run_progress(run, (double)(i + 1) / (double)count));
    }
    return FSP_OK;
}

const fsp_stage ridge_stage = {
    .name = "ridge",
    .summary = "Ridge regression on the classes, with one output for each",
    .role = STAGE_PROJECT,
    .needs = FSP_NEEDS_LABELS,
    .params = &(const param_table){sizeof(ridge_params), entries},
    .fit_many = fit_many,
    .validate = linear_validate,
    .apply = linear_apply,
};
