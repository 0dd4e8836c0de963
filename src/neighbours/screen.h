/* The neighbour search for many probes: estimates rule out nearly all rows, and only the rest are
 * measured exactly. */
#pragma once

#include "neighbours/sketch.h"

FSP_MUST_USE fsp_status screen_neighbours(fsp_run *run, const neighbour_query *query,
                                          const sketch *known);
