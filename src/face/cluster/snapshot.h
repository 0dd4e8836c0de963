/* Colour pictures of single faces, cut from their photos. */
#pragma once

#include "data/data.h"
#include "face/align/region.h"

/* The photo that a row came from, in scratch. */
FSP_MUST_USE fsp_status snapshot_source(fsp_run *run, const fsp_data *faces, size_t row,
                                        raster *photo);

/* A square about the face, `margin` times as large as its box. It is empty without a box. */
region snapshot_around(fsp_face face, double margin);
region snapshot_moved_inside(region area, image_size photo);
/* In scratch. An empty area gives the whole photo, no larger than `side`. */
FSP_MUST_USE fsp_status snapshot_cut(fsp_run *run, const raster *photo, region area, size_t side,
                                     raster *picture);
