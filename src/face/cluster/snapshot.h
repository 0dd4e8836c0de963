/* Colour pictures of single faces, cut from their photos. */
#pragma once

#include "data/data.h"
#include "io/images/image.h"

/* The photo that a row came from, in scratch. */
FSP_MUST_USE fsp_status snapshot_source(fsp_run *run, const fsp_data *faces, size_t row,
                                        raster *photo);
/* A square about the face, `margin` times as large as its box, in scratch. A face without a box
 * fills its photo, which is shown whole, and no larger than `side`. */
FSP_MUST_USE fsp_status snapshot_cut(fsp_run *run, const raster *photo, fsp_face face,
                                     double margin, size_t side, raster *picture);
