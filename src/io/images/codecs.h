/* The formats whose libraries deliver a whole image in colour, and what they share. */
#pragma once

#include "io/images/format.h"

extern const image_format bmp_format, tiff_format, webp_format, heif_format;

/* Refuses one form of a format that is otherwise read. */
static inline fsp_status image_unsupported(fsp_run *run, const char *form)
{
    return run_fail(run, FSP_ERROR_DATA, "%s images are not supported; convert it to PNG", form);
}

/* From lines of red, green and blue bytes, `stride` bytes apart. The pixels are in scratch. */
FSP_MUST_USE fsp_status grey_from_rgb(fsp_run *run, const uint8_t *samples, image_size size,
                                      size_t stride, grey_image *image);
