/* The distances between rows. Both are Euclidean distances between points: the rows themselves, or
 * for the cosine the rows at length 1, since 1 - cos(x, y) is half their squared distance. */
#pragma once

#include "data/data.h"

typedef enum metric { METRIC_EUCLIDEAN, METRIC_COSINE } metric;

typedef struct point {
    const double *values;
    /* 1 for a row of zeros under the cosine, which lies on an axis of its own, at right angles to
     * every other row. Otherwise 0. */
    double apart;
} point;

/* The values are in place or, always for the cosine, in `buffer`, which has room for one row. */
point metric_point(metric kind, const fsp_data *data, size_t row, double *buffer);
/* Finite, even where the sum overflows. */
double squared_separation(point a, point b, size_t features);
double metric_distance(metric kind, double squared);
