/* Cutting tilted regions out of a photo, and placing such a region exactly on a face. */
#pragma once

#include "face/detector.h"
#include "io/images/image.h"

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

/* Writes the region as an anti-aliased image. Beyond the photo its edge repeats. Uses scratch. */
FSP_MUST_USE fsp_status region_cut(fsp_run *run, const grey_image *photo, region area,
                                   image_size size, uint8_t *pixels);

/* Runs a cascade on the region, cut at `scale` pixels for each of the photo's, to which `settings`
 * refer. The results are regions of the photo, in scratch and largest first. */
FSP_MUST_USE fsp_status region_search(fsp_run *run, const cascade *model, const grey_image *photo,
                                      region area, double scale, const detect_settings *settings,
                                      region **found, size_t *count);

/* Moves, scales and turns a detector's box so that the face stands upright in its middle. */
FSP_MUST_USE fsp_status align_face(fsp_run *run, const cascade *finder, const grey_image *photo,
                                   region *face);
