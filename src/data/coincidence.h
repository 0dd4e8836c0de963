/* Whether the equal rows of a narrow table are copies, or distinct samples that coincide. */
#pragma once

#include "data/data.h"

/* `originals` is that of find_originals, and `is_repeated` marks the originals that came up again
 * among `draws` rows, of this table or of another. */
FSP_MUST_USE fsp_status repeats_are_chance(fsp_run *run, const fsp_data *data,
                                           const size_t *originals, const bool *is_repeated,
                                           size_t draws, bool *by_chance);
