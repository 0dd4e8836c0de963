/* The ranks that values would have if each row were repeated as often as its weight says. Ties
 * between splits go by them, so that weighted and repeated rows give the same tree. */
#pragma once

#include "methods/classify/trees/ranks.h"

/* Sets sorted->weighted, in scratch. No weight may exceed 2. */
FSP_MUST_USE fsp_status weigh_ranks(fsp_run *run, const double *weights, feature_ranks *sorted);
/* The distance between two of a feature's ranks: by weight, if they have been weighed. */
uint64_t rank_distance(const feature_ranks *sorted, size_t feature, uint32_t low, uint32_t high);
