/* The loop of the stages whose output for a row depends on that row alone. */
#pragma once

#include "base/parallel.h"
#include "pipeline/interface/stage.h"

/* Fills `result`, which has a row for each of the block's. */
typedef fsp_status (*block_mapper)(fsp_run *run, const void *shared, const fsp_data *block,
                                   double *result);

/* Gives `output` real values, from blocks of `grain` rows on the run's threads. */
FSP_MUST_USE fsp_status map_blocks(fsp_run *run, const fsp_data *input, size_t grain,
                                   block_mapper map, const void *shared, fsp_data *output);
