/* Scales each row to Euclidean length 1. A row of zeros stays as it is. */
#include "methods/blocks.h"
#include "neighbours/metric.h"

static fsp_status scale_rows(fsp_run *run, const void *shared, const fsp_data *block,
                             double *scaled)
{
    (void)run, (void)shared;
    for (size_t i = 0; i < block->rows; i++)
        metric_point(METRIC_COSINE, block, i, scaled + i * block->features);
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params, (void)state;
    return map_blocks(run, input, grain_for(input->features), scale_rows, NULL, output);
}

const fsp_stage unit_stage = {
    .name = "unit",
    .summary = "Scale each sample to length 1",
    .role = STAGE_PREPARE,
    .keeps_columns = true,
    .apply = apply,
};
