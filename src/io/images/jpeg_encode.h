/* Writing JPEG, on TurboJPEG. */
#pragma once

#include "io/images/image.h"

/* The bytes of a file, in scratch. */
FSP_MUST_USE fsp_status jpeg_encode(fsp_run *run, const raster *image, const uint8_t **file,
                                    size_t *file_size);
