#include "methods/classify/trees/weighted_ranks.h"

#include "base/memory.h"

#include <math.h>

/* Weights become whole numbers, whose sums do not depend on the order or form of the rows. */
enum { WEIGHT_BITS = 28 };

/* Where a rank's entry is. Half a rank is a position in the sorted column. A sparse column has no
 * entries for the rows that it does not store, and one at its end for the fill. */
static size_t slot_of(const feature_ranks *sorted, size_t feature, uint32_t rank)
{
    size_t rows = sorted->data->rows;
    if (sorted->ranks)
        return feature * rows + rank / 2;
    size_t first = (size_t)sorted->starts[feature] + feature, count = entry_count(sorted, feature);
    uint32_t fill = sorted->fill_ranks[feature];
    return first + (rank == fill ? count : rank / 2 - (rank > fill ? rows - count : 0));
}

/* A value's rank is twice the weight below it, plus its own. Values must come in rising order. */
typedef struct rank_sum {
    uint64_t below, own;
    size_t slot;
} rank_sum;

static void add_weight(uint64_t *weighted, size_t slot, uint64_t weight, rank_sum *sum)
{
    if (slot != sum->slot)
        *sum = (rank_sum){.below = sum->below + sum->own, .slot = slot};
    sum->own += weight;
    weighted[slot] = 2 * sum->below + sum->own;
}

static void weigh_dense(const feature_ranks *sorted, size_t feature, const uint64_t *weights)
{
    size_t rows = sorted->data->rows;
    const uint32_t *order = sorted->order + feature * rows, *ranks = sorted->ranks + feature * rows;
    rank_sum sum = {0};
    for (size_t i = 0; i < rows; i++)
        add_weight(sorted->weighted, slot_of(sorted, feature, ranks[order[i]]), weights[order[i]],
                   &sum);
}

static void weigh_sparse(const feature_ranks *sorted, size_t feature, const uint64_t *weights,
                         uint64_t total)
{
    const ranked_entry *entries = sorted->entries + sorted->starts[feature];
    size_t count = entry_count(sorted, feature), i = 0;
    uint32_t fill = sorted->fill_ranks[feature];
    uint64_t absent = total;
    for (size_t k = 0; k < count; k++)
        absent -= weights[entries[k].row];
    rank_sum sum = {0};
    for (; i < count && entries[i].rank < fill; i++)
        add_weight(sorted->weighted, slot_of(sorted, feature, entries[i].rank),
                   weights[entries[i].row], &sum);
    add_weight(sorted->weighted, slot_of(sorted, feature, fill), absent, &sum);
    for (; i < count; i++)
        add_weight(sorted->weighted, slot_of(sorted, feature, entries[i].rank),
                   weights[entries[i].row], &sum);
}

fsp_status weigh_ranks(fsp_run *run, const double *weights, feature_ranks *sorted)
{
    const fsp_data *data = sorted->data;
    size_t slots = data_stored(data) + data->features;
    uint64_t *whole, total = 0;
    FSP_TRY(memory_claim(run, (double)slots * sizeof(uint64_t), SMALLER_DATA_REMEDY));
    TRY_SCRATCH(run, sorted->weighted, slots);
    TRY_SCRATCH(run, whole, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        whole[row] = (uint64_t)llround(ldexp(weights[row], WEIGHT_BITS));
        total += whole[row];
    }
    for (size_t j = 0; j < data->features; j++)
        if (sorted->ranks)
            weigh_dense(sorted, j, whole);
        else
            weigh_sparse(sorted, j, whole, total);
    return run_poll(run);
}

uint64_t rank_distance(const feature_ranks *sorted, size_t feature, uint32_t low, uint32_t high)
{
    if (!sorted->weighted)
        return high - low;
    return sorted->weighted[slot_of(sorted, feature, high)] -
           sorted->weighted[slot_of(sorted, feature, low)];
}
