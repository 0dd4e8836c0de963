/* The gallery: vectors with names, one score and one threshold. It is the stage `gallery`, and a
 * face model also uses it directly.
 *
 * The score is the weighted mean of those in two spaces (space.h). The plain space has the vectors
 * as they are given: a network's, or a table's rows. The adapted space has the images' descriptors
 * or the table's standardized rows, whitened. The gallery's own samples choose the weight.
 *
 * The descriptors are SIFT of the grey crop plus its mirror image. The adapted space gets the
 * weight 0, 1/4, 1/2, 3/4 or 1 under which most trials are named. With one sample each there is
 * nothing to choose by, and the plain space is used if there is one.
 *
 * A mean blurs a person's poses. So a gallery of 8 people or more, with at most 640 photos and
 * 16 of anyone, also tries its descriptors photo by photo. Time and memory grow in proportion to
 * the samples, and a probe's time to the people. */
#pragma once

#include "face/gallery/space.h"
#include "face/gallery/threshold.h"
#include "pipeline/interface/stage.h"

#define GALLERY_PIPELINE "gallery"

extern const fsp_stage gallery_stage;

/* All that the gallery needs of some rows. Either may be missing, with a size of 0. */
typedef struct gallery_vectors {
    vector_rows given, descriptors;
} gallery_vectors;

/* A view of the data's embeddings, or a table's values as floats. Images get their descriptors if
 * those are wanted. In scratch. */
FSP_MUST_USE fsp_status gallery_vectors_of(fsp_run *run, const fsp_data *data, bool descriptors,
                                           gallery_vectors *vectors);

/* Fills a state, which validate has yet to check. Only the templates take time that grows with the
 * gallery: everything else is learnt from a bounded sample. */
FSP_MUST_USE fsp_status gallery_learn(fsp_run *run, const fsp_data *train, gallery_vectors vectors,
                                      fsp_state *state);

/* For each probe: `nearest`, its `score`, and as `confidence` its share of the scores' weight. If
 * `keep_nearest`, the predictions arrive with their nearest person and confidence, and only get the
 * score. `shares` is NULL, or gets each class's share. */
FSP_MUST_USE fsp_status gallery_match(fsp_run *run, const fsp_state *state, const fsp_data *probes,
                                      bool keep_nearest, fsp_prediction *predictions,
                                      double *shares);

double gallery_threshold(const fsp_state *state, double false_accept);

/* A difference of so much in score multiplies the odds by e. */
#define SCORE_SCALE 0.06
