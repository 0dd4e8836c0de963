/* Learning what varies among one person's samples, such as light, so that it counts for less
 * (within-class covariance normalisation: Hatch, Kajarekar and Stolcke, 2006). */
#pragma once

#include "face/embed/descriptors.h"
#include "face/gallery/people.h"

enum { NO_FOLD = -1, WHITENING_FOLDS = 4, IMAGE_VERSIONS = 1 + SHIFTED_COPIES };

/* The trials that it learns from, which are all those of some people. */
typedef struct variation {
    const gallery_sample *sample;
    size_t *trials, count;
    size_t versions;      /* of each: itself, and any shifted copies */
    float_matrix vectors; /* a row per version, not whitened */
    float_matrix tilted;  /* a row per trial, for images */
} variation;

/* Loads each listed image's descriptor from the source, followed by those of its shifted copies,
 * and that of its tilted copy apart. In scratch. */
FSP_MUST_USE fsp_status image_versions(fsp_run *run, vector_rows source, const fsp_data *images,
                                       const size_t *rows, size_t count, float_matrix *versions,
                                       float_matrix *tilted);

/* `images` is NULL, or what the source's descriptors were made from. In scratch. */
FSP_MUST_USE fsp_status variation_gather(fsp_run *run, const space *where, vector_rows source,
                                         const fsp_data *images, const gallery_sample *sample,
                                         variation *result);

/* Learns from the trials whose number modulo WHITENING_FOLDS is not `held_out`. In scratch. */
FSP_MUST_USE fsp_status whitening_fit(fsp_run *run, const variation *learnt_from, int held_out,
                                      float_matrix *whitening);

/* Means and inverse deviations of the trials' columns. In scratch. */
FSP_MUST_USE fsp_status standardizing_fit(fsp_run *run, vector_rows source,
                                          const gallery_sample *sample, float_matrix *result);
