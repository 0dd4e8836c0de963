/* The Euclidean search among many rows with few features. */
#pragma once

#include "neighbours/neighbours.h"

/* Builds its trees in scratch, in O(n log n) time. A probe then takes about O(log n). */
FSP_MUST_USE fsp_status kd_tree_search(fsp_run *run, const neighbour_query *query);
