/* Brings images to one size. The result is not rounded, so bytes and reals give the same. */
#include "data/resize.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "pipeline/interface/stage.h"

typedef struct resize_params {
    size_t width, height;
} resize_params;

static const param_table table = {
    sizeof(resize_params),
    (const param[]){
        {PARAM(resize_params, width, PARAM_COUNT), .default_text = "48", .min = 1,
         .max = LIMIT_FEATURES, .help = "Width in pixels"},
        {PARAM(resize_params, height, PARAM_COUNT), .default_text = "48", .min = 1,
         .max = LIMIT_FEATURES, .help = "Height in pixels"},
        {0},
    },
};

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    const resize_params *size = params;
    state->output = (data_form){size->width * size->height, size->width, size->height, 0};
    return data_check_size(run, 1, state->output.features);
}

typedef struct batch_resizing {
    const fsp_data *input;
    data_form form;
    double *output;
} batch_resizing;

static fsp_status resize_batch(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const batch_resizing *job = shared;
    fsp_data batch = data_slice(job->input, begin, end - begin);
    fsp_data widened = data_reshaped(&batch, data_form_of(&batch));
    FSP_TRY(data_reals(run, &batch, &widened.reals));
    fsp_data resized = data_reshaped(&batch, job->form);
    resized.destination = job->output + begin * job->form.features;
    return resize_rows(run, &widened, &resized);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    if (input->width == output->width && input->height == output->height)
        return data_copy_values(run, input, output);
    batch_resizing job = {.input = input, .form = state->output};
    FSP_TRY(data_check_size(run, output->rows, output->features));
    FSP_TRY(data_add_reals(run, output, &job.output));
    size_t grain = grain_for(2 * (input->features + output->features));
    return parallel_for(run, input->rows, grain, resize_batch, &job);
}

const fsp_stage resize_stage = {
    .name = "resize",
    .summary = "Bring images to a given size",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .params = &table,
    .validate = validate,
    .apply = apply,
};
