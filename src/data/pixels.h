#pragma once

#include "data/data.h"

/* The data with values of 8 bits: a view, or in scratch. Each row is scaled on its own, so it comes
 * out the same among any others. Grey levels from 0 to 255 or from 0 to 1 keep their brightness;
 * any other row is stretched over the whole range. */
FSP_MUST_USE fsp_status data_as_pixels(fsp_run *run, const fsp_data *data, fsp_data *pixels);
