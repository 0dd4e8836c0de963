/* How far strangers lie, where no labels say who is one. */
#pragma once

#include "face/gallery/threshold.h"
#include "linalg/floats.h"

/* Gives each vector of length 1 its offset (space.h), and says how strangers then score. Both come
 * from the network's population if there is one, and otherwise from the vectors themselves, which
 * must then be of several people. `network` is NULL for a table. */
FSP_MUST_USE fsp_status reference_find(fsp_run *run, const char *network, float_matrix vectors,
                                       float *offsets, stranger_scores *strangers);
