/* Gaussian averages of an image around the points of a grid. The grid is centred on the image, so
 * mirroring the image mirrors the result. Weights reach 3 sigma or the border, and sum to 1. */
#pragma once

#include "data/data.h"

typedef struct pooling_axis {
    size_t size, points;
    size_t taps; /* each point averages this many pixels, from first[point] on */
    size_t *first;
    float *weights;
} pooling_axis;

typedef struct pooling {
    pooling_axis across, down;
} pooling;

static inline size_t pooling_points(size_t size, size_t step)
{
    return (size + step - 1) / step;
}

/* In scratch. Threads may share it. A step of 1 makes it a blur. */
FSP_MUST_USE fsp_status pooling_make(fsp_run *run, const fsp_data *images, double sigma,
                                     size_t step, pooling *made);

/* The source is indexed [y][channel][x] and the result [y][x][channel]. `room` holds two lines of
 * the source. */
void pool_channels(const pooling *how, const float *source, size_t channels, float *room,
                   float *pooled);
