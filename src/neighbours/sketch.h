/* A coarse copy of the known rows and of a panel of probes, whose distances are quick to estimate
 * and off by no more than a known amount. */
#pragma once

#include "kernels/coarse.h"
#include "neighbours/neighbours.h"

typedef struct sketch {
    coarse_vectors rows;
    const double *centre;
    double unit; /* the longest centred row; lengths and estimates are in this unit */
    float error; /* the most that rounding moved a row, as a share of its length */
} sketch;

/* In scratch. A unit of 0 says that the rows' spread is too extreme to sketch. */
FSP_MUST_USE fsp_status sketch_rows(fsp_run *run, const neighbour_query *query, sketch *known);

typedef struct probe_panel {
    coarse_vectors coarse;
    point points[PANEL_PROBES];
    size_t count;
    float lengths[PANEL_PROBES], errors[PANEL_PROBES];
    double *buffers;
    int16_t *codes; /* of one probe */
} probe_panel;

/* Empty, in scratch. */
FSP_MUST_USE fsp_status panel_new(fsp_run *run, size_t features, probe_panel *panel);
void panel_fill(const neighbour_query *query, const sketch *known, size_t first, size_t count,
                probe_panel *panel);
/* Raises a line of estimates to the most that a row may be estimated at if it is truly no further
 * away than the row that gave the estimate. */
void allow_for_error(const probe_panel *panel, float *line);
