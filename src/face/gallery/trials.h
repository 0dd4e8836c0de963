/* Trying a space on the gallery's own samples. Each is scored against the other people, as a
 * stranger would be, and against the rest of its own person's samples. A space that learns is tried
 * on samples that it has not learnt from. */
#pragma once

#include "face/gallery/whitening.h"

typedef struct trial_scores {
    float_matrix others; /* a row per trial and a column per person; -infinity for its own */
    float *own;          /* NaN for a person's only sample */
} trial_scores;

/* `learnt_from` is NULL for a space without whitening. Also sets the space's whitening and prior
 * distance. Unless `by_photo` is NULL, it gets the scores by each person's nearest photo, for which
 * every trial must be among those learnt from. In scratch. */
FSP_MUST_USE fsp_status trials_run(fsp_run *run, vector_rows source, const gallery_sample *sample,
                                   const variation *learnt_from, space *where,
                                   trial_scores *by_mean, trial_scores *by_photo);

/* Gives the space a template for each trial, and their owners. In scratch. */
FSP_MUST_USE fsp_status templates_by_photo(fsp_run *run, vector_rows source,
                                           const gallery_sample *sample, space *where);
