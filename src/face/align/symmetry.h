/* Aligning a face that has a box but no landmarks. */
#pragma once

#include "face/align/region.h"

/* Moves and turns the box so that the face stands upright in its middle. The photo is grey. */
FSP_MUST_USE fsp_status turn_to_axis(fsp_run *run, const raster *photo, region *face);
