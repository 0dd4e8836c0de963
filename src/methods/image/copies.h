/* What the stages that add rearranged copies of the training images share. */
#pragma once

#include "data/data.h"

typedef struct rearrangement {
    bool mirrored;
    ptrdiff_t right, down; /* pixels on the border fill what the move uncovers */
} rearrangement;

/* Gives `output` the training images, then a block of them for each rearrangement that it has rows
 * for. Bytes stay bytes. */
FSP_MUST_USE fsp_status add_rearranged(fsp_run *run, const fsp_data *train,
                                       const rearrangement *copies, fsp_data *output);
