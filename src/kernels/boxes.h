/* The steps of a search among boxes, a fixed number at a time. The versions agree to rounding. */
#pragma once

#include <stddef.h>

enum { BOXES = 16 };

typedef struct box_kernels {
    /* The squared distances from a probe to the first `count` boxes: at most DBL_MAX, and 0 in
     * place of NaN. The other boxes get infinity. The corners have BOXES values for each feature.
     */
    void (*measure)(const double *probe, size_t features, const double *lower, const double *upper,
                    size_t count, double *gaps);
    /* Returns the place of the least gap, and leaves infinity there and the gap in `least`. Returns
     * BOXES if none is finite and at most `limit`. */
    size_t (*take_least)(double *gaps, double limit, double *least);
} box_kernels;

extern const box_kernels boxes_portable, boxes_avx2;
