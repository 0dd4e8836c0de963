/* A direction w on a stage's outputs is the direction w A on its inputs, if the stage is x -> A x
 * plus a constant. Stages that keep their columns but are not linear count as the identity. */
#include "report/stage_figures.h"

#include <string.h>

const double *reals_named(const fsp_state *state, const char *name, size_t rows, size_t columns)
{
    const state_array *array = state_find(state, name);
    bool fits =
        array && array->type == ARRAY_REALS && array->rows == rows && array->columns == columns;
    return fits ? array->values : NULL;
}

matrix linear_weights(const fsp_state *state)
{
    size_t outputs = state->output.features, inputs = state->input.features;
    return matrix_of(reals_named(state, "components", outputs, inputs), outputs, inputs);
}

void undo_scaling(const fsp_state *state, double *row)
{
    size_t features = state->input.features;
    const double *mean = reals_named(state, "mean", features, 1);
    const double *scale = reals_named(state, "scale", features, 1);
    for (size_t j = 0; mean && scale && j < features; j++)
        row[j] = mean[j] + (scale[j] != 0 ? row[j] / scale[j] : 0);
}

static void trace_columns(const chain_link *link, const double *weights, double *traced)
{
    const fsp_state *state = &link->state;
    const double *scale = reals_named(state, "scale", state->output.features, 1);
    const int32_t *indices =
        link->step->stage->role == STAGE_SELECT ? state_values(state, "indices") : NULL;
    memset(traced, 0, state->input.features * sizeof *traced);
    for (size_t j = 0; j < state->output.features; j++)
        traced[indices ? (size_t)indices[j] : j] += weights[j] * (scale ? scale[j] : 1);
}

fsp_status trace_weights(fsp_run *run, const chain *fitted, size_t *position, matrix *weights)
{
    for (; *position > 0; --*position) {
        const chain_link *link = &fitted->links[*position - 1];
        const fsp_stage *stage = link->step->stage;
        matrix mixing = linear_weights(&link->state), traced;
        if (!mixing.values && stage->role != STAGE_SELECT && !stage->keeps_columns)
            break;
        FSP_TRY(matrix_new(run, weights->rows, link->state.input.features, &traced));
        if (mixing.values)
            matrix_multiply(run, 1, *weights, mixing, 0, traced);
        else
            for (size_t k = 0; k < traced.rows; k++)
                trace_columns(link, matrix_row(*weights, k), matrix_row(traced, k));
        *weights = traced;
    }
    return FSP_OK;
}
