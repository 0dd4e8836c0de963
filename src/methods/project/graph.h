/* A graph that joins each row to its nearest others, weighted by the heat kernel
 * exp(-squared length / mean squared length of the edges). Two rows are joined if either is among
 * the other's nearest. */
#pragma once

#include "data/data.h"

typedef struct graph_edge {
    size_t first, second;
    double weight;
} graph_edge;

/* Each pair once, and no row with itself. */
typedef struct graph {
    graph_edge *edges;
    size_t count;
} graph;

/* In scratch. If the points have labels, only rows of one class are joined. */
FSP_MUST_USE fsp_status neighbour_graph(fsp_run *run, const fsp_data *points, size_t neighbours,
                                        graph *result);
