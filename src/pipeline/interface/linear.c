#include "pipeline/interface/linear.h"

#include "base/parallel.h"
#include "data/products.h"
#include "pipeline/interface/selection.h"

#include <string.h>

fsp_status linear_add(fsp_run *run, fsp_state *state, const double *mean, size_t outputs,
                      matrix *components)
{
    size_t inputs = state->input.features;
    double *stored_mean;
    FSP_TRY(state_add_reals(run, state, "mean", inputs, &stored_mean));
    memcpy(stored_mean, mean, inputs * sizeof *mean);
    *components = matrix_of(NULL, outputs, inputs);
    return state_add_matrix(run, state, "components", outputs, inputs, &components->values);
}

static matrix components_of(const fsp_state *state)
{
    const state_array *array = state_find(state, "components");
    return matrix_of(array->values, array->rows, array->columns);
}

fsp_status linear_rank_inputs(fsp_run *run, fsp_state *state, size_t *used)
{
    matrix components = components_of(state);
    double *norms;
    TRY_SCRATCH_ZEROS(run, norms, components.columns);
    for (size_t k = 0; k < components.rows; k++)
        for (size_t j = 0; j < components.columns; j++)
            norms[j] += matrix_row(components, k)[j] * matrix_row(components, k)[j];
    size_t *inputs;
    TRY_SCRATCH(run, inputs, components.columns);
    *used = 0;
    for (size_t j = 0; j < components.columns; j++)
        if (norms[j] > 0) {
            inputs[*used] = j;
            norms[(*used)++] = sqrt(norms[j]);
        }
    ranked *ranking;
    FSP_TRY(rank_by_score(run, norms, *used, &ranking));
    for (size_t rank = 0; rank < *used; rank++)
        ranking[rank].index = inputs[ranking[rank].index];
    return selection_store(run, ranking, *used, state);
}

void linear_uncentre(const double *mean, linear_function function)
{
    for (size_t k = 0; k < function.weights.rows; k++)
        for (size_t j = 0; j < function.weights.columns; j++)
            function.intercepts[k] -= matrix_row(function.weights, k)[j] * mean[j];
}

fsp_status linear_validate(fsp_run *run, const void *params, fsp_state *state)
{
    size_t inputs = state->input.features;
    const state_array *components;
    FSP_TRY(state_expect(run, state, "mean", ARRAY_REALS, inputs, 1, NULL));
    FSP_TRY(state_expect(run, state, "components", ARRAY_REALS, ANY_SIZE, inputs, &components));
    if (state_find(state, "indices"))
        FSP_TRY(selection_validate(run, params, state));
    state->output = (data_form){.features = components->rows};
    return FSP_OK;
}

typedef struct finishing {
    const fsp_state *state;
    void (*finish)(const fsp_state *state, matrix block);
    matrix output;
} finishing;

static fsp_status finish_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const finishing *job = shared;
    job->finish(job->state, matrix_rows(job->output, begin, end - begin));
    return FSP_OK;
}

fsp_status linear_project(fsp_run *run, const fsp_state *state, const fsp_data *input,
                          void (*finish)(const fsp_state *state, matrix block), double *result)
{
    matrix components = components_of(state);
    finishing job = {state, finish, matrix_of(result, input->rows, components.rows)};
    centred_data x;
    FSP_TRY(centred_view(run, input, state_values(state, "mean"), &x));
    FSP_TRY(centred_times(run, &x, transposed(components), job.output));
    if (!finish)
        return FSP_OK;
    return parallel_for(run, input->rows, grain_for(8 * components.rows), finish_rows, &job);
}

fsp_status linear_apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    double *values;
    FSP_TRY(data_add_reals(run, output, &values));
    return linear_project(run, state, input, NULL, values);
}
