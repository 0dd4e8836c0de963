/* Brings images to one size. The result is not rounded, so bytes and reals give the same.
 *
 * The filter is bicubic, like that of MATLAB's imresize. It widens when an image shrinks, so
 * that fine detail does not alias. */
#include "data/resize.h"
#include "base/limits.h"
#include "methods/blocks.h"
#include "methods/image/resize.h"

static const param entries[] = {
    {PARAM(resize_params, width, PARAM_COUNT), .default_text = "48", .min = 1,
     .max = LIMIT_FEATURES, .help = "Width in pixels"},
    {PARAM(resize_params, height, PARAM_COUNT), .default_text = "48", .min = 1,
     .max = LIMIT_FEATURES, .help = "Height in pixels"},
    {0},
};

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    const resize_params *size = params;
    state->output = (data_form){size->width * size->height, size->width, size->height, 0, NULL};
    return data_check_size(run, 1, state->output.features);
}

static fsp_status resize_batch(fsp_run *run, const void *shared, const fsp_data *block,
                               double *result)
{
    const fsp_state *state = shared;
    fsp_data widened = data_reshaped(block, data_form_of(block));
    FSP_TRY(data_reals(run, block, &widened.reals));
    fsp_data resized = data_reshaped(block, state->output);
    resized.destination.reals = result;
    return resize_rows(run, &widened, &resized);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    if (input->width == output->width && input->height == output->height)
        return data_copy_values(run, input, output);
    FSP_TRY(data_check_size(run, output->rows, output->features));
    size_t grain = grain_for(2 * (input->features + output->features));
    return map_blocks(run, input, grain, resize_batch, state, output);
}

const fsp_stage resize_stage = {
    .name = "resize",
    .summary = "Bring images to a given size",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .params = &(const param_table){sizeof(resize_params), entries},
    .validate = validate,
    .apply = apply,
};
