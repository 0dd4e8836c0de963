/* Image files, recognised by signature and read as upright 8-bit grey. Messages omit the path. */
#pragma once

#include "base/run.h"

typedef struct image_size {
    size_t width, height;
} image_size;

typedef struct grey_image {
    image_size size;
    const uint8_t *pixels; /* line by line */
} grey_image;

bool has_image_ending(const char *path);

/* Whether a regular file has an image's signature or ending, be it readable or not. */
FSP_MUST_USE fsp_status image_recognise(fsp_run *run, const char *path, bool *is_image);

/* The upright size, without decoding; 0x0 for a file that image_recognise would not take. */
FSP_MUST_USE fsp_status image_measure(fsp_run *run, const char *path, image_size *size);

/* In scratch. A caller that will shrink the image gives that size as `wanted`, and may get one
 * that is reduced part of the way; 0x0 asks for every pixel. */
FSP_MUST_USE fsp_status image_read(fsp_run *run, const char *path, image_size wanted,
                                   grey_image *image);
