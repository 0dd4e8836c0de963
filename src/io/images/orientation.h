/* EXIF orientation: how a stored image must be mirrored and turned to stand upright. */
#pragma once

#include "io/images/format.h"

/* From an EXIF block, with or without its "Exif" prefix; 0 if the block does not say. */
FSP_MUST_USE fsp_status exif_orientation(fsp_run *run, byte_span exif, int *orientation);

/* Turns a stored size into an upright one, and back. */
image_size oriented_size(image_size size, int orientation);
/* The new pixels are in scratch. */
FSP_MUST_USE fsp_status turn_upright(fsp_run *run, int orientation, raster *image);
