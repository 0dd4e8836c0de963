/* How far strangers lie, where no labels say who is one.
 *
 * With dlib's network, the reference is the gallery's. Blurred faces and false detections gather
 * at the centre of its population, so a face that lies there loses score. With other vectors, it
 * is the distance within which 90% of a sample of 512 lie, and a normal distribution is fitted
 * to the sample's lowest scores. That fails if nearly all faces are of one person.
 *
 * The threshold is what a stranger's best score among the remaining clusters exceeds 15% of the
 * time. With dlib's network that is 0.15 for up to 256 clusters, and 0.40 for 10,000. */
#pragma once

#include "face/gallery/threshold.h"
#include "linalg/floats.h"

/* Gives each vector of length 1 its offset (space.h), and says how strangers then score. Both come
 * from the network's population if there is one, and otherwise from the vectors themselves, which
 * must then be of several people. `network` is NULL for a table. */
FSP_MUST_USE fsp_status reference_find(fsp_run *run, const char *network, float_matrix vectors,
                                       float *offsets, stranger_scores *strangers);
