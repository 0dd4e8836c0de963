/* Joins the outputs of sub-pipelines side by side, in the order written. Those of sparse input
 * are joined as sparse rows, unless all are dense. */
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

static void copy_dense(const fsp_data *part, size_t width, double *joined)
{
    for (size_t row = 0; row < part->rows; row++) {
        double *place = joined + row * width;
        memmove(place, data_row(part, row, place), part->features * sizeof *place);
    }
}

static fsp_status join_fills(fsp_run *run, const fsp_data *parts, size_t count, fsp_data *output)
{
    double *fill;
    TRY_ALLOC(run, &output->memory, fill, output->features);
    for (size_t i = 0, left = 0; i < count; left += parts[i++].features) {
        for (size_t j = 0; j < parts[i].features; j++)
            fill[left + j] = data_fill(&parts[i], j);
        if (parts[i].fill)
            output->fill = fill;
    }
    return FSP_OK;
}

static fsp_status join_sparse(fsp_run *run, const fsp_data *parts, size_t count, fsp_data *output)
{
    size_t stored = 0;
    for (size_t i = 0; i < count; i++)
        stored += data_stored(&parts[i]);
    sparse_arrays joined;
    FSP_TRY(data_add_sparse(run, output, VALUES_REALS, stored, &joined));
    double *values = joined.values;
    for (size_t row = 0, place = 0; row < output->rows; row++) {
        for (size_t i = 0, left = 0; i < count; left += parts[i++].features) {
            stored_row piece = data_stored_row(&parts[i], row, values + place);
            for (size_t k = 0; k < piece.count; k++, place++) {
                joined.columns[place] = (int32_t)(left + stored_column(piece, k));
                values[place] = piece.values[k];
            }
        }
        joined.row_starts[row + 1] = (int64_t)place;
    }
    return join_fills(run, parts, count, output);
}

/* The size of the result is known only when every part is there. */
static fsp_status apply_to_sparse(fsp_run *run, const stage_members *members, const fsp_data *input,
                                  fsp_data *output)
{
    fsp_data *parts;
    bool some_sparse = false;
    TRY_SCRATCH(run, parts, members->count);
    for (size_t i = 0; i < members->count; i++) {
        FSP_TRY(members->apply(run, members, i, input, &parts[i]));
        some_sparse |= data_is_sparse(&parts[i]);
    }
    if (some_sparse)
        return join_sparse(run, parts, members->count, output);
    double *joined;
    FSP_TRY(data_add_reals(run, output, &joined));
    for (size_t i = 0; i < members->count; joined += parts[i++].features)
        copy_dense(&parts[i], output->features, joined);
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    const stage_members *members = &state->members;
    if (data_is_sparse(input))
        return apply_to_sparse(run, members, input, output);
    double *joined;
    FSP_TRY(data_add_reals(run, output, &joined));
    for (size_t i = 0; i < members->count; joined += members->outputs[i++].features) {
        arena mark = run->scratch;
        fsp_data part;
        FSP_TRY(members->apply(run, members, i, input, &part));
        copy_dense(&part, output->features, joined);
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

const fsp_stage concat_stage = {
    .name = "concat",
    .summary = "Join the features of pipelines in brackets: concat([sift], [lbp])",
    .role = STAGE_PREPARE,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .fills_missing = true, /* each member does, or refuses them itself */
    .takes_members = true,
    .validate = validate,
    .apply = apply,
};
