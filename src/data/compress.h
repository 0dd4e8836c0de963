/* Dense values that are nearly all 0, in sparse form. */
#pragma once

#include "data/values.h"

/* Sets `result` to a sparse copy of the values alone, in scratch. If the data is sparse already, or
 * `limit` values or more are not 0, it is the data itself, and few more have been read. */
FSP_MUST_USE fsp_status data_compress(fsp_run *run, const fsp_data *data, size_t limit,
                                      const fsp_data **result);
