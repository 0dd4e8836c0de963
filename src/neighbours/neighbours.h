/* Exact nearest neighbours. The result for a probe is that of comparing it with every row in double
 * precision, whichever probes come with it. Of equally distant rows the earlier is the nearer.
 *
 * Nothing is kept between calls. A few probes are compared with every row. For many, the call first
 * builds k-d trees if there are few features, and otherwise a quantised copy of the rows. Sparse
 * rows are searched through an inverted index. Probes may have any form, whichever the rows have.
 */
#pragma once

#include "neighbours/metric.h"

typedef struct neighbour {
    double distance;
    size_t row;
} neighbour;

/* Nearest first. Shorter than was asked for if there are not that many. */
typedef struct neighbour_list {
    neighbour *items;
    size_t count;
} neighbour_list;

typedef struct neighbourhood {
    neighbour_list rows;    /* the nearest rows */
    neighbour_list classes; /* the nearest member of each of the nearest classes */
} neighbourhood;

typedef struct neighbour_query {
    const fsp_data *known; /* needs labels only if classes are asked for */
    const fsp_data *probes;
    metric metric;
    size_t rows, classes; /* how many of each to find; one may be 0 */
    /* Called once per probe, from any thread. The lists last until it returns. */
    void (*found)(void *user, size_t probe, const neighbourhood *nearest);
    void *user;
} neighbour_query;

FSP_MUST_USE fsp_status find_neighbours(fsp_run *run, const neighbour_query *query);
