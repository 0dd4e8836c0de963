/* Resizing with anti-aliasing: a triangle filter, widened by the factor of reduction. */
#pragma once

#include "data/data.h"

/* Both images are stored line by line. Uses scratch. */
FSP_MUST_USE fsp_status resize_image(fsp_run *run, const uint8_t *source, size_t source_width,
                                     size_t source_height, uint8_t *target, size_t width,
                                     size_t height);

/* Gives `result`, whose form is set, every image of `source` at its own size. Bytes stay bytes. */
FSP_MUST_USE fsp_status resize_rows(fsp_run *run, const fsp_data *source, fsp_data *result);
