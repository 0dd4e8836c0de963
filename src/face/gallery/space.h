/* A space in which samples are compared with people. A sample is a vector of length 1, a person is
 * the mean of theirs at that length (a template), and a distance is 1 less their cosine.
 *
 * The score is log(reference / distance), where the reference is how far strangers lie from this
 * sample and this person. So a common face must come closer than a rare one, and the scores of
 * different spaces can be averaged. With a population of other people's vectors, the reference is
 * the distance to its nearest members. Without one, it is the sample's mean distance to the
 * gallery's other people, and a prior where they are few. */
#pragma once

#include "linalg/floats.h"

/* A row for each sample, in one of the two types. */
typedef struct vector_rows {
    size_t size;
    const float *floats;
    const uint8_t *bytes;
} vector_rows;

typedef struct space {
    /* Optional, for columns in any units: a row of means and one of inverse deviations. */
    float_matrix standardizing;
    float_matrix whitening;  /* optional rows B: a vector x becomes x - x B'B */
    float_matrix population; /* optional */
    double prior_distance;   /* of a stranger, without a population */
    size_t gallery_size;     /* in people */

    size_t people; /* who have templates here: all of them, or a sample */
    float_matrix
        templates; /* one for each of those or, with `owners`, one for each of their photos */
    const int32_t *owners; /* optional: each template's person */
    const float *offsets;  /* each template's half of the reference, with a population */
} space;

/* Standardized vectors gain a coordinate, so that their length is not lost. */
static inline size_t space_size(const space *where, vector_rows source)
{
    return source.size + (where->standardizing.rows > 0);
}

/* Writes one row as a vector of length 1, not yet whitened. */
void space_load(const space *where, vector_rows source, size_t row, float *vector);
/* Whitens vectors or sums of them in place, and gives them length 1. */
FSP_MUST_USE fsp_status space_whiten(fsp_run *run, const space *where, float_matrix vectors);

/* Each vector's half of the reference, given how many `photos` it is the mean of; NULL means one
 * each. All 0 without a population. */
FSP_MUST_USE fsp_status space_offsets(fsp_run *run, const space *where, float_matrix vectors,
                                      const size_t *photos, float *offsets);

float distance_at(float cosine);
float vector_distance(const float *a, const float *b, size_t size);
/* A row for each probe, with its distance from each template. */
void space_distances(fsp_run *run, const space *where, float_matrix probes, float_matrix distances);

#define NOBODY SIZE_MAX

/* For a space with owners: the least distance of any of a probe's versions from any of each
 * person's templates but `skipped`, which may be NOBODY. Uses scratch. */
FSP_MUST_USE fsp_status space_nearest_photos(fsp_run *run, const space *where,
                                             float_matrix versions, size_t skipped,
                                             float *distances);

/* Turns a probe's row of distances into scores, as if the person `absent` were not there, and
 * returns the probe's part of the log reference. */
float space_score(const space *where, float probe_offset, size_t absent, float *distances);
