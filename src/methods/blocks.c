#include "methods/blocks.h"

typedef struct mapping {
    const fsp_data *input;
    block_mapper map;
    const void *shared;
    size_t width;
    double *result;
} mapping;

static fsp_status map_range(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const mapping *job = shared;
    fsp_data block = data_slice(job->input, begin, end - begin);
    return job->map(run, job->shared, &block, job->result + begin * job->width);
}

fsp_status map_blocks(fsp_run *run, const fsp_data *input, size_t grain, block_mapper map,
                      const void *shared, fsp_data *output)
{
    mapping job = {input, map, shared, output->features, NULL};
    FSP_TRY(data_add_reals(run, output, &job.result));
    return parallel_for(run, input->rows, grain, map_range, &job);
}
