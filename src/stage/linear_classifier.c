#include "stage/linear_classifier.h"

#include "base/parallel.h"
#include "data/moments.h"
#include "kernels/kernels.h"
#include "stage/softmax.h"

#include <string.h>

fsp_status linear_classifier_add(fsp_run *run, fsp_state *state, const double *mean,
                                 matrix *components, double **offsets)
{
    FSP_TRY(linear_add(run, state, mean, state->classes, components));
    memset(components->values, 0, components->rows * components->columns * sizeof(double));
    FSP_TRY(state_add_reals(run, state, "offsets", state->classes, offsets));
    for (size_t c = 0; c < state->classes; c++)
        (*offsets)[c] = ABSENT_CLASS_OFFSET;
    return FSP_OK;
}

fsp_status linear_classifier_validate(fsp_run *run, const void *params, fsp_state *state)
{
    FSP_TRY(state_expect(run, state, "components", ARRAY_REALS, state->classes,
                         state->input.features, NULL));
    FSP_TRY(state_expect(run, state, "offsets", ARRAY_REALS, state->classes, 1, NULL));
    return linear_validate(run, params, state);
}

enum { FEW_CLASSES = 3 };

typedef struct scoring {
    const fsp_data *input;
    const double *mean, *offsets;
    matrix components, scores;
    double *shifts; /* what the mean adds to each margin of a row that is not centred */
    bool *blank;    /* whether the class's weights are all 0 */
    bool centred;
} scoring;

/* Centring the rows costs a copy, and is needed only if they lie so far from the origin that the
 * margins would lose digits. */
static fsp_status plan_scoring(fsp_run *run, scoring *job)
{
    const double far = 1e4;
    matrix components = job->components;
    TRY_SCRATCH_ZEROS(run, job->shifts, components.rows);
    TRY_SCRATCH_ZEROS(run, job->blank, components.rows);
    job->centred = !job->input->reals || job->input->rows < 8;
    if (job->centred)
        return FSP_OK;
    const vector_kernels *vector = kernels()->vector;
    double distance = vector->dot(job->mean, job->mean, components.columns);
    for (size_t c = 0; c < components.rows; c++) {
        const double *weights = matrix_row(components, c);
        double length = vector->dot(weights, weights, components.columns);
        job->centred |= !(length * distance < far * far);
        job->blank[c] = length == 0;
        job->shifts[c] = vector->dot(weights, job->mean, components.columns);
    }
    if (job->centred)
        memset(job->shifts, 0, components.rows * sizeof *job->shifts);
    return FSP_OK;
}

/* With few classes, BLAS would spend longer packing the rows than multiplying them. */
static void multiply_rows(fsp_run *run, const scoring *job, matrix rows, matrix margins)
{
    if (margins.columns > FEW_CLASSES) {
        matrix_multiply(run, 1, rows, transposed(job->components), 0, margins);
        return;
    }
    const vector_kernels *vector = kernels()->vector;
    for (size_t i = 0; i < rows.rows; i++)
        for (size_t c = 0; c < margins.columns; c++)
            matrix_row(margins, i)[c] =
                job->blank[c] ? 0
                              : vector->dot(matrix_row(rows, i), matrix_row(job->components, c),
                                            rows.columns);
}

/* A row so far away that a margin overflows is scored by the offsets alone. */
static void to_scores(const scoring *job, double *margins)
{
    size_t classes = job->scores.columns;
    bool finite = true;
    for (size_t c = 0; c < classes; c++)
        finite &= isfinite(margins[c]) != 0;
    for (size_t c = 0; c < classes; c++)
        margins[c] = (finite ? margins[c] - job->shifts[c] : 0) + job->offsets[c];
    softmax(margins, classes);
}

static fsp_status score_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const scoring *job = shared;
    fsp_data slice = data_slice(job->input, begin, end - begin);
    matrix rows = matrix_of(slice.reals, slice.rows, slice.features);
    if (job->centred)
        FSP_TRY(centred_matrix(run, &slice, job->mean, &rows));
    multiply_rows(run, job, rows, matrix_rows(job->scores, begin, end - begin));
    for (size_t i = begin; i < end; i++)
        to_scores(job, matrix_row(job->scores, i));
    return FSP_OK;
}

fsp_status linear_classifier_apply(fsp_run *run, const void *params, const fsp_state *state,
                                   const fsp_data *input, fsp_data *output)
{
    (void)params;
    scoring job = {
        .input = input,
        .mean = state_values(state, "mean"),
        .offsets = state_values(state, "offsets"),
        .components = matrix_of(state_values(state, "components"), state->classes, input->features),
        .scores = matrix_of(NULL, input->rows, state->classes)};
    FSP_TRY(data_add_reals(run, output, &job.scores.values));
    FSP_TRY(plan_scoring(run, &job));
    size_t grain = grain_for(input->features);
    if (state->classes > FEW_CLASSES) /* enough rows to repay BLAS for packing the components */
        grain = max_size(grain, min_size(128, (2 << 20) / input->features));
    return parallel_for(run, input->rows, grain, score_rows, &job);
}
