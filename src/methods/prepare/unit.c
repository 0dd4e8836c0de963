/* Scales each row to Euclidean length 1. A row of zeros stays as it is. */
#include "base/parallel.h"
#include "kernels/kernels.h"
#include "pipeline/interface/stage.h"

typedef struct scaling {
    const fsp_data *input;
    double *output;
} scaling;

static fsp_status scale_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const scaling *job = shared;
    size_t features = job->input->features;
    for (size_t i = begin; i < end; i++) {
        double *scaled = job->output + i * features;
        const double *row = data_row(job->input, i, scaled);
        double length = sqrt(kernels()->vector->dot(row, row, features));
        double factor = length > 0 ? 1 / length : 0;
        for (size_t j = 0; j < features; j++)
            scaled[j] = row[j] * factor;
    }
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params, (void)state;
    scaling job = {.input = input};
    FSP_TRY(data_add_reals(run, output, &job.output));
    return parallel_for(run, input->rows, grain_for(input->features), scale_rows, &job);
}

const fsp_stage unit_stage = {
    .name = "unit",
    .summary = "Scale each sample to length 1",
    .role = STAGE_PREPARE,
    .keeps_columns = true,
    .apply = apply,
};
