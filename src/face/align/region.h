/* Cutting tilted regions out of a photo. */
#pragma once

#include "face/photo.h"

/* A rectangle about its centre (x, y), turned clockwise by `angle` radians. Pixel i spans i to
 * i + 1. */
typedef struct region {
    double x, y, width, height, angle;
} region;

static inline region region_of(image_size size)
{
    double width = (double)size.width, height = (double)size.height;
    return (region){width / 2, height / 2, width, height, 0};
}

/* Another region, whose centre is offset in shares of this one's sides, and whose sides are
 * multiples of them. */
region region_within(region outer, double right, double down, double width, double height);

/* Its sides times `scale`, in whole pixels and at least 1. */
image_size region_size(region area, double scale);

/* The bilinear value at a point. Beyond the image its edge repeats. */
double raster_sample(const raster *image, size_t channel, double x, double y);

/* Writes the region as an anti-aliased image, in colour if the photo is. */
FSP_MUST_USE fsp_status region_cut(fsp_run *run, const raster *photo, region area, image_size size,
                                   uint8_t *pixels);
