/* Adds each training image with left and right exchanged.
 *
 * A copy has its source's label, weight and group. Test images pass through unchanged. */
#include "methods/image/copies.h"
#include "pipeline/interface/stage.h"

static size_t copies(const void *params, const fsp_data *train)
{
    (void)params, (void)train;
    return 1;
}

static fsp_status add_rows(fsp_run *run, const void *params, const fsp_data *train,
                           fsp_data *output)
{
    (void)params;
    return add_rearranged(run, train, &(rearrangement){.mirrored = true}, output);
}

const fsp_stage mirror_stage = {
    .name = "mirror",
    .summary = "Add a mirrored copy of each training image",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .copies = copies,
    .add_rows = add_rows,
};
