/* The search for many probes: quantised estimates rule out nearly all rows, and only the rest are
 * measured exactly. */
#pragma once

#include "neighbours/quantise.h"

FSP_MUST_USE fsp_status quantised_search(fsp_run *run, const neighbour_query *query,
                                         const quantised_rows *known);
