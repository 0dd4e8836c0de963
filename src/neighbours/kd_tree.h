/* The Euclidean search among many rows with few features. */
#pragma once

#include "neighbours/neighbours.h"

/* They serve any query of the same rows, and are fastest if it too asks for classes, or does not.
 */
typedef struct kd_forest {
    struct kd_tree *trees; /* by class, or one for all */
    size_t count;
} kd_forest;

/* In scratch, in O(n log n) time. A probe then takes about O(log n). */
FSP_MUST_USE fsp_status kd_forest_of(fsp_run *run, const neighbour_query *query, kd_forest *forest);
FSP_MUST_USE fsp_status kd_forest_search(fsp_run *run, const neighbour_query *query,
                                         kd_forest forest);
