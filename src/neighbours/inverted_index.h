/* The search among sparse rows. */
#pragma once

#include "neighbours/neighbours.h"

/* Builds its index in scratch. A probe then takes O(rows) time, plus the stored values of the
 * columns in which it differs from the rows' fill. */
FSP_MUST_USE fsp_status inverted_index_search(fsp_run *run, const neighbour_query *query);
