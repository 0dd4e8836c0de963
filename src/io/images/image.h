/* Image files, recognised by signature and read as upright 8-bit grey or colour. Messages omit
 * the path. */
#pragma once

#include "io/images/raster.h"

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
