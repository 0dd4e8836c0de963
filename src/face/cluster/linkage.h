/* Average linkage with the gallery's score. The distance of two clusters is the mean distance
 * between their faces, and a cluster's offset is the mean of its faces'. The pair with the best
 * score is merged for as long as that lies above the threshold for the clusters that are left.
 * Clusters that share a photo are never merged.
 *
 * Pairs come from a graph that links each cluster to its best LINKS among those before it, and
 * which is renewed where it may have missed a pair above the threshold. So none is left at the end,
 * though where more than LINKS compete, merges may come in another order than the definition's.
 * Time grows with the square of the faces, and memory in proportion. */
#pragma once

#include "face/gallery/threshold.h"
#include "linalg/floats.h"

enum { LINKS = 32 };

typedef struct linkage_input {
    float_matrix vectors; /* of length 1; overwritten, as are the offsets */
    float *offsets;       /* as in space.h */
    const size_t *photos; /* NULL, or each face's. A photo's faces are consecutive. */
    stranger_scores strangers;
    double threshold; /* 0, or one to use for any number of clusters */
} linkage_input;

/* The more clusters there are, the better the best stranger among them scores. */
double linkage_threshold(const linkage_input *input, size_t clusters);

/* Gives each face, in scratch, the number of a face that stands for its cluster. */
FSP_MUST_USE fsp_status linkage_run(fsp_run *run, const linkage_input *input, uint32_t **owners);
