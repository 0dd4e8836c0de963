/* Scales each row to Euclidean length 1. A row of zeros stays as it is. */
#include "methods/prepare/mapping.h"

static void scale_row(const void *shared, stored_row row, double *scaled)
{
    (void)shared;
    scale_to_unit(row.values, row.count, scaled);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params, (void)state;
    return scale_rows(run, input, scale_row, NULL, output);
}

const fsp_stage unit_stage = {
    .name = "unit",
    .summary = "Scale each sample to length 1",
    .role = STAGE_PREPARE,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .keeps_columns = true,
    .apply = apply,
};
