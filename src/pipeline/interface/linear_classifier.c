#include "pipeline/interface/linear_classifier.h"

#include "kernels/vector.h"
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

static void to_margins(const fsp_state *state, matrix products)
{
    const double *offsets = state_values(state, "offsets");
    for (size_t i = 0; i < products.rows; i++)
        add_multiple(1, offsets, products.columns, matrix_row(products, i));
}

fsp_status linear_classifier_apply(fsp_run *run, const void *params, const fsp_state *state,
                                   const fsp_data *input, fsp_data *output)
{
    (void)params;
    bool as_margins = output->destination.margins;
    double *scores;
    FSP_TRY(data_add_reals(run, output, &scores));
    return linear_project(run, state, input, as_margins ? to_margins : to_scores, scores);
}

fsp_status linear_classifier_coefficients(fsp_run *run, const fsp_state *state,
                                          linear_function *result)
{
    size_t classes = state->classes, features = state->input.features;
    matrix weights = matrix_of(NULL, classes, features);
    double *intercepts;
    TRY_COPY(run, &run->scratch, weights.values, state_values(state, "components"),
             classes * features);
    TRY_COPY(run, &run->scratch, intercepts, state_values(state, "offsets"), classes);
    *result = (linear_function){weights, intercepts};
    if (classes == 2) {
        add_multiple(-1, matrix_row(weights, 0), features, matrix_row(weights, 1));
        intercepts[1] -= intercepts[0];
        *result = (linear_function){matrix_rows(weights, 1, 1), intercepts + 1};
    }
    linear_uncentre(state_values(state, "mean"), *result);
    return FSP_OK;
}
