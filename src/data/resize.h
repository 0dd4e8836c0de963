/* Resizing with anti-aliasing: a bicubic filter, widened by the factor of reduction. */
#pragma once

#include "data/data.h"

/* The filters from one size to another. Threads may share them. */
typedef struct resizer resizer;
FSP_MUST_USE fsp_status resizer_make(fsp_run *run, arena *owner, size_t source_width,
                                     size_t source_height, size_t width, size_t height,
                                     const resizer **made);

/* Both images are stored line by line. Uses scratch. */
FSP_MUST_USE fsp_status resize_bytes(fsp_run *run, const resizer *how, const uint8_t *source,
                                     uint8_t *target);

/* Likewise, for images with red, green and blue bytes for each pixel. */
FSP_MUST_USE fsp_status resize_rgb(fsp_run *run, const resizer *how, const uint8_t *source,
                                   uint8_t *target);

/* Gives `result`, whose form is set, every image of `source` at its own size. Bytes stay bytes. */
FSP_MUST_USE fsp_status resize_rows(fsp_run *run, const fsp_data *source, fsp_data *result);
