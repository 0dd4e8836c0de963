/* From the windows that passed a cascade to one box for each object. */
#pragma once

#include "face/detect/cascade/pyramid.h"

/* Replaces the windows with the boxes, largest first. Their order does not matter. */
FSP_MUST_USE fsp_status cascade_count_votes(fsp_run *run, size_t least_votes, face_box *boxes,
                                            size_t *count);
