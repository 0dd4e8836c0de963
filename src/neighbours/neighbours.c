#include "neighbours/neighbours.h"

#include "base/parallel.h"
#include "data/values.h"
#include "neighbours/inverted_index.h"
#include "neighbours/kd_tree.h"
#include "neighbours/quantised_search.h"
#include "neighbours/shortlist.h"

static fsp_status compare_with_all(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const neighbour_query *query = shared;
    size_t features = query->known->features;
    shortlist list;
    double *buffers;
    FSP_TRY(shortlist_new(run, query, &list));
    TRY_SCRATCH(run, buffers, 2 * features);
    for (size_t i = begin; i < end; i++) {
        point probe = metric_point(query->metric, query->probes, i, buffers);
        for (size_t row = 0; row < query->known->rows; row++) {
            point known = metric_point(query->metric, query->known, row, buffers + features);
            shortlist_offer(&list, row, squared_separation(probe, known, features));
        }
        shortlist_deliver(&list, i);
    }
    return run_poll(run);
}

/* Building takes as long as a few hundred probes do without a tree, and each further feature about
 * doubles the rows that a probe must visit. */
static bool worth_a_tree(const neighbour_query *query)
{
    const fsp_data *known = query->known;
    return query->metric == METRIC_EUCLIDEAN && query->probes->rows >= 256 &&
           known->features <= 8 && known->rows >= (size_t)512 << known->features;
}

/* Quantising costs about as much as comparing a few probes with every row, and each cutoff costs
 * the square of the rows wanted. */
static bool worth_quantising(const neighbour_query *query)
{
    const fsp_data *known = query->known;
    return query->probes->rows > 3 && 2 * query->rows < known->rows &&
           query->rows * query->rows < known->rows * (known->features + 16);
}

static fsp_status search(fsp_run *run, neighbour_query *query)
{
    if (data_is_sparse(query->known))
        return inverted_index_search(run, query);
    if (worth_a_tree(query))
        return kd_tree_search(run, query);
    quantised_rows known = {0};
    if (worth_quantising(query))
        FSP_TRY(quantise_rows(run, query, &known));
    if (known.unit > 0)
        return quantised_search(run, query, &known);
    size_t grain = grain_for(query->known->rows * query->known->features);
    return parallel_for(run, query->probes->rows, grain, compare_with_all, query);
}

fsp_status find_neighbours(fsp_run *run, const neighbour_query *query)
{
    neighbour_query possible = *query;
    possible.rows = min_size(query->rows, query->known->rows);
    possible.classes = min_size(query->classes, query->known->classes);
    arena mark = run->scratch;
    fsp_status status = search(run, &possible);
    arena_rewind(&run->scratch, mark);
    return status;
}
