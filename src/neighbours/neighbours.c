#include "neighbours/neighbours.h"

#include "base/parallel.h"
#include "data/values.h"
#include "neighbours/byte_search.h"
#include "neighbours/inverted_index.h"
#include "neighbours/kd_tree.h"
#include "neighbours/quantised_search.h"
#include "neighbours/shortlist.h"

#include <stdatomic.h>

typedef enum copy_kind {
    COPY_BYTES,
    COPY_QUANTISED,
    COPY_TREE,
    COPY_CLASS_TREES,
    COPY_KINDS
} copy_kind;

typedef union row_copy {
    byte_rows bytes;
    quantised_rows quantised;
    kd_forest forest;
} row_copy;

/* One call makes it, and no other reads it until it is ready. */
typedef struct kept_copy {
    atomic_size_t needs;
    atomic_bool ready;
    arena memory;
    row_copy rows;
} kept_copy;

struct neighbour_cache {
    kept_copy copies[METRIC_COSINE + 1][COPY_KINDS];
};

static void release_copies(void *handle)
{
    neighbour_cache *cache = handle;
    for (metric by = METRIC_EUCLIDEAN; by <= METRIC_COSINE; by++)
        for (copy_kind kind = 0; kind < COPY_KINDS; kind++)
            arena_free(&cache->copies[by][kind].memory);
}

fsp_status neighbour_cache_new(fsp_run *run, arena *owner, neighbour_cache **cache)
{
    TRY_ZEROS(run, owner, *cache, 1);
    return arena_adopt(run, owner, *cache, release_copies);
}

static fsp_status make_copy(fsp_run *run, const neighbour_query *query, copy_kind kind,
                            row_copy *copy)
{
    if (kind == COPY_BYTES)
        return byte_rows_of(run, query, &copy->bytes);
    if (kind == COPY_QUANTISED)
        return quantise_rows(run, query, &copy->quantised);
    return kd_forest_of(run, query, &copy->forest);
}

/* `found` is NULL if the cache does not have the copy yet. */
static fsp_status find_copy(fsp_run *run, const neighbour_query *query, copy_kind kind,
                            const row_copy **found)
{
    *found = NULL;
    if (!query->cache)
        return FSP_OK;
    kept_copy *copy = &query->cache->copies[query->metric][kind];
    if (!copy->ready && copy->needs++ == 1) {
        arena outer = run->scratch;
        run->scratch = (arena){0};
        fsp_status status = make_copy(run, query, kind, &copy->rows);
        copy->memory = run->scratch;
        run->scratch = outer;
        if (status != FSP_OK) {
            arena_free(&copy->memory);
            copy->needs = 1;
            return status;
        }
        copy->ready = true;
    }
    *found = copy->ready ? &copy->rows : NULL;
    return FSP_OK;
}

static fsp_status find_or_make_copy(fsp_run *run, const neighbour_query *query, copy_kind kind,
                                    row_copy *copy)
{
    const row_copy *kept;
    FSP_TRY(find_copy(run, query, kind, &kept));
    if (!kept)
        return make_copy(run, query, kind, copy);
    *copy = *kept;
    return FSP_OK;
}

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

/* Whether to search the copy of the rows in bytes. That pays for a few probes, since the search of
 * the 16-bit copy takes as long for one probe as for a whole block. */
static bool worth_bytes(const neighbour_query *query)
{
    const fsp_data *known = query->known;
    return query->probes->rows <= BLOCK_PROBES / 2 &&
           known->rows >= 16 * (query->rows + query->classes) &&
           known->features <= MOST_BYTE_FEATURES;
}

static fsp_status search(fsp_run *run, neighbour_query *query)
{
    if (data_is_sparse(query->known))
        return inverted_index_search(run, query);
    row_copy copy;
    if (worth_a_tree(query)) {
        FSP_TRY(
            find_or_make_copy(run, query, query->classes ? COPY_CLASS_TREES : COPY_TREE, &copy));
        return kd_forest_search(run, query, copy.forest);
    }
    if (worth_bytes(query)) {
        const row_copy *kept;
        FSP_TRY(find_copy(run, query, COPY_BYTES, &kept));
        if (kept)
            return byte_search(run, query, &kept->bytes);
    }
    if (worth_quantising(query)) {
        FSP_TRY(find_or_make_copy(run, query, COPY_QUANTISED, &copy));
        if (copy.quantised.unit > 0)
            return quantised_search(run, query, &copy.quantised);
    }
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
