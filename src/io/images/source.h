/* A photo wherever it is: in a file, as a file's bytes, or as pixels. Messages omit its name. */
#pragma once

#include "io/images/image.h"

/* As image_measure, but bytes that are no image are refused. It checks the photo's fields too. */
FSP_MUST_USE fsp_status source_measure(fsp_run *run, const fsp_photo *photo, image_size *size);

/* As image_decode, for a photo that has been measured. The pixels may be the photo's own. */
FSP_MUST_USE fsp_status source_read(fsp_run *run, const fsp_photo *photo, image_size wanted,
                                    bool coloured, raster *image);
