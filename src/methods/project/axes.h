/* The principal axes of a data set. */
#pragma once

#include "methods/project/span.h"

typedef struct principal_axes {
    double *mean, scatter; /* as in data_span */
    double *scatters;      /* along each axis, largest first */
    matrix axes;           /* one per row, of length 1, signed by orient_directions */
} principal_axes;

/* At least `count` axes, and enough to hold `share` of the scatter, but no more than the rank,
 * which is 0 for constant data. In scratch. */
FSP_MUST_USE fsp_status principal_axes_of(fsp_run *run, const fsp_data *data, size_t count,
                                          double share, principal_axes *result);
