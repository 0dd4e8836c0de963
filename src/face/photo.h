/* A photo's pixels, from a file or from memory. All later steps take either alike. */
#pragma once

#include "io/images/image.h"

typedef struct photo_source {
    image_size size;        /* upright; pixels in memory are stretched to this */
    const char *path;       /* NULL if it is a row's pixels, in `memory` */
    const fsp_photo *given; /* a caller's photo in memory, of which `path` is only the name */
    raster memory;
} photo_source;

/* Both are in scratch, or are the photo's own pixels. Messages omit the path. */
FSP_MUST_USE fsp_status photo_read_grey(fsp_run *run, const photo_source *source, image_size size,
                                        raster *image);
/* At full size, so that a small face keeps all its detail. */
FSP_MUST_USE fsp_status photo_read_colour(fsp_run *run, const photo_source *source, raster *image);

/* The size, scaled in proportion so that its longer side lies in a range. */
image_size size_within(image_size size, double shortest, double longest);

FSP_MUST_USE fsp_status raster_resize(fsp_run *run, const raster *image, image_size size,
                                      uint8_t *pixels);
/* The image itself if it has that size, or else a resized one in scratch. */
FSP_MUST_USE fsp_status raster_at_size(fsp_run *run, const raster *image, image_size size,
                                       raster *result);
/* The image itself, or a converted one in scratch. */
FSP_MUST_USE fsp_status raster_as_grey(fsp_run *run, const raster *image, raster *result);
