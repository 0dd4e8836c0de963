#include "stage/linear_classifier.h"

#include "base/parallel.h"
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

typedef struct scoring {
    const double *offsets;
    matrix margins;
} scoring;

/* A row so far away that a margin overflows is scored by the offsets alone. */
static fsp_status score_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const scoring *job = shared;
    size_t classes = job->margins.columns;
    for (size_t i = begin; i < end; i++) {
        double *margins = matrix_row(job->margins, i);
        bool finite = true;
        for (size_t c = 0; c < classes; c++)
            finite &= isfinite(margins[c]) != 0;
        for (size_t c = 0; c < classes; c++)
            margins[c] = (finite ? margins[c] : 0) + job->offsets[c];
        softmax(margins, classes);
    }
    return FSP_OK;
}

fsp_status linear_classifier_apply(fsp_run *run, const void *params, const fsp_state *state,
                                   const fsp_data *input, fsp_data *output)
{
    FSP_TRY(linear_apply(run, params, state, input, output));
    scoring job = {state_values(state, "offsets"),
                   matrix_of(output->reals, output->rows, state->classes)};
    return parallel_for(run, input->rows, grain_for(16 * state->classes), score_rows, &job);
}
