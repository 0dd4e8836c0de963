/* Writing PNG, on libpng. */
#pragma once

#include "io/images/image.h"

/* The bytes of a file, in scratch. */
FSP_MUST_USE fsp_status png_encode(fsp_run *run, const raster *image, const uint8_t **file,
                                   size_t *file_size);
