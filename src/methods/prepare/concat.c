/* Joins the outputs of sub-pipelines side by side, in the order written. */
#include "pipeline/interface/stage.h"

#include <string.h>

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    state->output = (data_form){0};
    for (size_t i = 0; i < state->members.count; i++)
        state->output.features += state->members.outputs[i].features;
    return data_check_size(run, 1, state->output.features);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    const stage_members *members = &state->members;
    double *joined;
    FSP_TRY(data_add_reals(run, output, &joined));
    for (size_t i = 0; i < members->count; joined += members->outputs[i++].features) {
        arena mark = run->scratch;
        fsp_data part;
        FSP_TRY(members->apply(run, members, i, input, &part));
        for (size_t row = 0; row < part.rows; row++) {
            double *place = joined + row * output->features;
            memmove(place, data_row(&part, row, place), part.features * sizeof *place);
        }
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

const fsp_stage concat_stage = {
    .name = "concat",
    .summary = "Join the features of pipelines in brackets: concat([sift], [lbp])",
    .role = STAGE_PREPARE,
    .fills_missing = true, /* each member does, or refuses them itself */
    .takes_members = true,
    .validate = validate,
    .apply = apply,
};
