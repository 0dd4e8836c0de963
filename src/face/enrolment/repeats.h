/* A photo that a person has twice matches itself perfectly, which would raise the threshold. */
#pragma once

#include "data/data.h"

/* Lists, in scratch, the images that repeat neither an earlier one with their label nor one of
 * `held`, and warns of the rest. `held` has their form and type, or no rows. */
FSP_MUST_USE fsp_status repeats_leave_out(fsp_run *run, const fsp_data *held,
                                          const fsp_data *images, size_t **rows, size_t *count);
