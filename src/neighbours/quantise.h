/* Quantised copies of the known rows and of a block of probes. Distances between them are quick to
 * estimate, and off by no more than a known amount. */
#pragma once

#include "kernels/quantised.h"
#include "neighbours/neighbours.h"

typedef struct quantised_rows {
    quantised_vectors vectors;
    const double *centre;
    double unit; /* the longest centred row; lengths and estimates are in this unit */
} quantised_rows;

/* In scratch. Any centre gives right results, and one among the rows gives small errors. */
FSP_MUST_USE fsp_status choose_centre(fsp_run *run, const neighbour_query *query,
                                      const double **result);
/* In scratch. A unit of 0 says that the rows' spread is too extreme to quantise. */
FSP_MUST_USE fsp_status quantise_rows(fsp_run *run, const neighbour_query *query,
                                      quantised_rows *known);

typedef struct probe_block {
    size_t count;
    point points[BLOCK_PROBES];
    quantised_vectors vectors;
    float error;     /* the most that rounding moves a point, as a share of its length */
    double *buffers; /* for the points */
    int16_t *codes;  /* of one probe */
} probe_block;

/* Empty, in scratch. */
FSP_MUST_USE fsp_status probe_block_new(fsp_run *run, size_t features, probe_block *block);
void probe_block_fill(const neighbour_query *query, const quantised_rows *known, size_t first,
                      size_t count, probe_block *block);
/* The most that a row may be estimated at, if it is truly no further away than a row that was
 * estimated at `estimates`. */
per_probe allow_for_error(const probe_block *block, per_probe estimates);
