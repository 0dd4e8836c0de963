/* The principal axes of a data set, and the conventions that all projections on axes share. */
#pragma once

#include "solvers/span.h"

typedef struct principal_axes {
    double *mean, scatter, mass; /* as in data_span */
    const double *scales;        /* of the columns, if they were standardized */
    double *scatters;            /* along each axis, largest first */
    matrix axes;                 /* one per row, of length 1, signed by orient_directions */
    bool capped;                 /* they fall short of the share */
} principal_axes;

/* At least `count` axes, and enough to hold `share` of the scatter, but no more than the rank,
 * which is 0 for constant data. Axes are dense, so of large sparse data a share takes at most 100
 * beyond `count` - 1. `scaling` is as for span_begin. In scratch. */
FSP_MUST_USE fsp_status principal_axes_of(fsp_run *run, const fsp_data *data, size_t count,
                                          double share, unsigned scaling, principal_axes *result);

/* Makes each row's first entry of largest size positive, and its length 1 if `unit_length`. */
void orient_directions(matrix directions, bool unit_length);

/* Refuses more components than the data has features. */
FSP_MUST_USE fsp_status check_components(fsp_run *run, size_t components, const fsp_data *data);
