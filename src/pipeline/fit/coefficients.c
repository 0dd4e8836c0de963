#include "pipeline/fit/coefficients.h"

#include "data/products.h"
#include "pipeline/interface/linear.h"

#include <string.h>

/* Each of these makes a function of a stage's output into the same function of its input. */

static fsp_status before_projection(fsp_run *run, const fsp_state *state, linear_function *function)
{
    const state_array *components = state_find(state, "components");
    matrix after = function->weights;
    FSP_TRY(matrix_new(run, after.rows, components->columns, &function->weights));
    matrix_multiply(run, 1, after,
                    matrix_of(components->values, components->rows, components->columns), 0,
                    function->weights);
    linear_uncentre(state_values(state, "mean"), *function);
    return FSP_OK;
}

static fsp_status before_selection(fsp_run *run, const fsp_state *state, linear_function *function)
{
    const int32_t *indices = state_values(state, "indices");
    matrix after = function->weights, before = matrix_of(NULL, after.rows, state->input.features);
    TRY_SCRATCH_ZEROS(run, before.values, before.rows * before.columns);
    for (size_t k = 0; k < after.rows; k++)
        for (size_t j = 0; j < after.columns; j++)
            matrix_row(before, k)[indices[j]] += matrix_row(after, k)[j];
    function->weights = before;
    return FSP_OK;
}

static fsp_status before_link(fsp_run *run, const chain_link *link, linear_function *function)
{
    const fsp_stage *stage = link->step->stage;
    if (stage->apply == linear_apply)
        return before_projection(run, &link->state, function);
    if (stage->role == STAGE_SELECT)
        return before_selection(run, &link->state, function);
    if (strcmp(stage->name, "standardize") == 0) {
        multiply_columns_by(state_values(&link->state, "scale"), function->weights);
        linear_uncentre(state_values(&link->state, "mean"), *function);
        return FSP_OK;
    }
    bool leaves_values = stage->add_rows || (stage->fills_missing && stage->keeps_columns);
    return leaves_values
               ? FSP_OK
               : run_fail(run, FSP_ERROR_USAGE,
                          "%s is not linear, so the input has no coefficients", stage->name);
}

fsp_status model_coefficients(fsp_run *run, const fsp_model *model, linear_function *result)
{
    const chain_link *link = &model->fitted.links[model->fitted.length - 1];
    if (!link->step->stage->coefficients)
        return run_fail(run, FSP_ERROR_USAGE, "%s is not a linear classifier",
                        link->step->stage->name);
    if (model->input.categories)
        return run_fail(run, FSP_ERROR_USAGE,
                        "a category has no single coefficient; the array 'components' has one for "
                        "each of its levels");
    FSP_TRY(link->step->stage->coefficients(run, &link->state, result));
    while (link > model->fitted.links)
        FSP_TRY(before_link(run, --link, result));
    return FSP_OK;
}
