/* What ships with a network to stand for people at large: points drawn from a mixture of Gaussians,
 * which are nobody's face. tools/fit_population.py makes them, and measures the figures below. */
#pragma once

#include "face/gallery/space.h"
#include "face/gallery/threshold.h"

enum { POPULATION_POINTS = 3000 };

#define DLIB_NETWORK "dlib:55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30"

/* POPULATION_POINTS rows of `size` bytes, or NULL if there are none for this network. */
const uint8_t *population_for(const char *network, size_t size);

/* As vectors, in scratch. */
FSP_MUST_USE fsp_status population_unpack(fsp_run *run, const uint8_t *points, size_t size,
                                          float_matrix *population);

/* The scores of two everyday photos: of different people, and of one person. */
#define POPULATION_STRANGERS ((stranger_scores){-0.780, 0.272})
#define POPULATION_OWN_MEAN 0.69
#define POPULATION_OWN_DEVIATION 0.42
