/* Whether two faces are one person's. A pair is a gallery of one photo and a probe, so it has the
 * gallery's score and threshold. */
#pragma once

#include "data/data.h"

typedef struct face_pair {
    size_t rows[2];
    double score; /* NaN if either row has a problem */
} face_pair;

/* Sets each pair's score, which is the same in either order, and the threshold that two strangers
 * pass at this rate. Refuses the vectors of a network that has no population. */
FSP_MUST_USE fsp_status pairs_score(fsp_run *run, const fsp_data *faces, double false_accept,
                                    face_pair *pairs, size_t count, double *threshold);
