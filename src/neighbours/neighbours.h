/* Exact nearest neighbours. The result for a probe is that of comparing it with every row in double
 * precision, whichever probes come with it. Of equally distant rows the earlier is the nearer.
 *
 * A few probes are compared with every row, or with a copy in bytes if there is a cache to keep it.
 * For many, the call first builds k-d trees if there are few features, and otherwise a copy in 16
 * bits. Sparse rows are searched through an inverted index. Probes may have any form, whichever the
 * rows have.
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

/* Keeps the copies of one set of known rows between calls, from the second call that needs each. So
 * a single search costs no lasting memory. Several threads may search with it at once. */
typedef struct neighbour_cache neighbour_cache;

FSP_MUST_USE fsp_status neighbour_cache_new(fsp_run *run, arena *owner, neighbour_cache **cache);

typedef struct neighbour_query {
    const fsp_data *known; /* needs labels only if classes are asked for */
    const fsp_data *probes;
    metric metric;
    size_t rows, classes; /* how many of each to find; one may be 0 */
    /* Called once per probe, from any thread. The lists last until it returns. */
    void (*found)(void *user, size_t probe, const neighbourhood *nearest);
    void *user;
    neighbour_cache *cache; /* optional */
} neighbour_query;

FSP_MUST_USE fsp_status find_neighbours(fsp_run *run, const neighbour_query *query);
