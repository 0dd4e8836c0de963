/* Aligning a face by its landmarks. */
#pragma once

#include "face/align/region.h"

enum { LANDMARKS = 5 };

typedef struct image_point {
    double x, y;
} image_point;

/* The eyes, the tip of the nose and the corners of the mouth, each pair from the picture's left to
 * its right. As in a region, pixel i spans i to i + 1. */
typedef struct landmarks {
    image_point points[LANDMARKS];
} landmarks;

/* The part of the photo to cut as a crop of that size, so that `face` comes to lie nearest to
 * `target` by least squares. It is only moved, turned and scaled. */
region landmarks_align(const landmarks *face, const landmarks *target, image_size size);

/* The upright square from above the brows to the chin. */
region landmarks_square(const landmarks *face);

/* Where a tight crop of this size usually has them. */
landmarks landmarks_usual(image_size crop);
