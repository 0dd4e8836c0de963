#include "pipeline/interface/linear_classifier.h"

#include "pipeline/interface/softmax.h"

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

/* A row so far away that a margin overflows is scored by the offsets alone. */
static void to_scores(const fsp_state *state, matrix margins)
{
    const double *offsets = state_values(state, "offsets");
    for (size_t i = 0; i < margins.rows; i++) {
        double *row = matrix_row(margins, i);
        bool finite = true;
        for (size_t c = 0; c < margins.columns; c++) {
            finite &= isfinite(row[c]) != 0;
            row[c] += offsets[c];
        }
        if (!finite)
            memcpy(row, offsets, margins.columns * sizeof *row);
    }
    softmax_rows(margins.values, margins.rows, margins.columns);
}

fsp_status linear_classifier_apply(fsp_run *run, const void *params, const fsp_state *state,
                                   const fsp_data *input, fsp_data *output)
{
    (void)params;
    double *scores;
    FSP_TRY(data_add_reals(run, output, &scores));
    return linear_project(run, state, input, to_scores, scores);
}
