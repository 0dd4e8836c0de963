/* Image files, recognised by signature and read as upright 8-bit grey or colour. Messages omit
 * the path. */
#pragma once

#include "base/run.h"

typedef struct image_size {
    size_t width, height;
} image_size;

typedef struct grey_image {
    image_size size;
    const uint8_t *pixels; /* line by line */
} grey_image;

enum { RGB_CHANNELS = 3 };

typedef struct colour_image {
    image_size size;
    const uint8_t *pixels; /* line by line: red, green and blue for each pixel */
} colour_image;

/* An image of either kind. */
typedef struct raster {
    image_size size;
    bool coloured;         /* red, green and blue for each pixel, in place of one grey byte */
    const uint8_t *pixels; /* line by line */
} raster;

static inline size_t channel_count(bool coloured)
{
    return coloured ? RGB_CHANNELS : 1;
}

typedef struct byte_span {
    const uint8_t *bytes;
    size_t size;
} byte_span;

bool has_image_ending(const char *path);

/* Whether a regular file has an image's signature or ending, be it readable or not. */
FSP_MUST_USE fsp_status image_recognise(fsp_run *run, const char *path, bool *is_image);

/* The upright size, without decoding; 0x0 for a file that image_recognise would not take. */
FSP_MUST_USE fsp_status image_measure(fsp_run *run, const char *path, image_size *size);
/* Likewise, of the bytes of a file. It refuses those of no image. */
FSP_MUST_USE fsp_status image_measure_bytes(fsp_run *run, byte_span bytes, image_size *size);
/* Refuses a size past the limit. The height is not 0. */
FSP_MUST_USE fsp_status image_check_size(fsp_run *run, image_size size);

/* In scratch. A caller that will shrink the image gives that size as `wanted`, and may get one
 * that is reduced part of the way; 0x0 asks for every pixel. */
FSP_MUST_USE fsp_status image_read(fsp_run *run, const char *path, image_size wanted,
                                   grey_image *image);
/* Likewise, in colour if asked. A grey file then gives three equal channels. */
FSP_MUST_USE fsp_status image_read_raster(fsp_run *run, const char *path, image_size wanted,
                                          bool coloured, raster *image);
/* Likewise, from the bytes of a file. The pixels may lie within those bytes. */
FSP_MUST_USE fsp_status image_decode(fsp_run *run, byte_span bytes, image_size wanted,
                                     bool coloured, raster *image);

/* In scratch. For a JPEG this may differ slightly from image_read, which takes the file's own
 * grey. */
FSP_MUST_USE fsp_status grey_from_colour(fsp_run *run, colour_image colour, grey_image *grey);
