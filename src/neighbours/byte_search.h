/* The search for a few probes, whose time is that of reading the rows. It reads a copy with a byte
 * for each value, which rules out nearly all rows, and measures only the rest exactly. */
#pragma once

#include "kernels/quantised.h"
#include "neighbours/neighbours.h"

/* With more, a product of codes could overflow. */
enum { MOST_BYTE_FEATURES = 1 << 17 };

typedef struct byte_rows {
    byte_vectors vectors;
    const double *centre;
    float *errors; /* how far rounding has moved each row, at most */
} byte_rows;

/* In scratch. */
FSP_MUST_USE fsp_status byte_rows_of(fsp_run *run, const neighbour_query *query, byte_rows *known);
FSP_MUST_USE fsp_status byte_search(fsp_run *run, const neighbour_query *query,
                                    const byte_rows *known);
