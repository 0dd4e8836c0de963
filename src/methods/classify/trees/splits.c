/* With class weights L on the left and R on the right, the split of least Gini impurity has the
 * largest score |L|^2 / sum(L) + |R|^2 / sum(R). Moving a row to the left updates |L|^2 in O(1),
 * and with T = L + R, |R|^2 = |T|^2 - 2 T.L + |L|^2. These sums are integers, so they are exact,
 * and features that divide the rows alike tie exactly.
 *
 * A kernel first bounds the scores of a block of lists, and only a list that may reach the record
 * is scanned.
 *
 * Where all features have few levels, no sorted lists are kept. Histograms give each feature's best
 * score in single precision, and only a feature that may reach the record is sorted and scanned.
 *
 * The rows that do not store a sparse feature are one block at the fill's place among its values.
 * The score is the same from either side, so both ends are scanned towards the block, and its rows
 * are never touched.
 *
 * A tie goes to the widest margin, measured in ranks among all training rows, then to a key that
 * the seed draws for the node and feature, then to the lowest threshold. */
#include "methods/classify/trees/splits.h"

#include "base/parallel.h"
#include "base/random.h"
#include "kernels/kernels.h"
#include "methods/classify/trees/weighted_ranks.h"

#include <float.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_PIECES = 16, FEWEST_BOUNDED = 5 };

uint32_t divide_rows(const uint32_t *source, row_span span, const uint8_t *goes_left,
                     uint32_t *spare, uint32_t *target)
{
    size_t count = span.end - span.begin;
    target += span.begin;
    size_t left = kernels()->gini->divide(source + span.begin, count, goes_left, target, spare);
    memcpy(target + left, spare, (count - left) * sizeof *spare);
    return (uint32_t)left;
}

static bool beats(const split *a, const split *b)
{
    if (a->score != b->score)
        return a->score > b->score;
    if (a->margin != b->margin)
        return a->margin > b->margin;
    return a->tie_key != b->tie_key ? a->tie_key > b->tie_key : a->left_rank < b->left_rank;
}

typedef struct left_side {
    int64_t weight, squares;
    int64_t rest; /* |T|^2 - 2 T.L */
} left_side;

static inline void move_left(left_side *left, const weighted_row *row, int64_t *left_weights)
{
    int64_t before = left_weights[row->slot], after = before + row->weight;
    left_weights[row->slot] = after;
    left->squares += (before + after) * row->weight;
    left->weight += row->weight;
    left->rest -= row->cross;
}

static double score_of(left_side left, const open_node *node)
{
    return (double)left.squares / (double)left.weight +
           (double)(left.rest + left.squares) / (double)(node->weight - left.weight);
}

/* Moves rows left, from `next` on, until the score may reach `bar`. Returns the last row moved, or
 * `end`. The test has its divisions multiplied out, and slack that covers its rounding. */
static inline const uint32_t *advance(const uint32_t *next, const uint32_t *end,
                                      const weighted_row *weighted, int64_t *left_weights,
                                      double total, double bar, left_side *left)
{
    double slack = -1e-14 * total * total * total;
#pragma GCC unroll 2
    for (; next < end; next++) {
        move_left(left, &weighted[*next], left_weights);
        double weight = (double)left->weight;
        double shortfall = weight * (bar * (total - weight) - (double)left->rest);
        if (__builtin_expect((double)left->squares * total - shortfall >= slack, 0))
            break;
    }
    return next;
}

/* The split between rows[0] and rows[1], if their values differ. */
static void consider(const tree_level *level, const open_node *node, sorted_rows sorted,
                     const uint32_t *rows, left_side left, split *best)
{
    const uint32_t *ranks = sorted.ranks;
    size_t feature = sorted.feature;
    bool falling = ranks[rows[1]] < ranks[rows[0]];
    uint32_t low = rows[falling], high = rows[!falling];
    if (ranks[low] == ranks[high])
        return;
    uint64_t margin = rank_distance(level->ranked, feature, ranks[low], ranks[high]);
    uint64_t tie_key = seed_mix(level->seed, node->index * level->features + feature);
    split found = {score_of(left, node), margin, tie_key, (uint32_t)feature, low, high, ranks[low]};
    if (beats(&found, best))
        *best = found;
}

void scan_rows(const tree_level *level, const open_node *node, sorted_rows sorted,
               int64_t *left_weights, _Atomic double *record, split *best)
{
    const weighted_row *weighted = level->weighted;
    const uint32_t *ranks = sorted.ranks, *at = sorted.rows;
    const uint32_t *end =
        at + min_size(sorted.count - 1, node->end - node->begin - level->min_leaf);
    if (sorted.count <= level->min_leaf)
        return;
    double bar = atomic_load_explicit(record, memory_order_relaxed);
    left_side left = {.rest = node->squares};
    for (size_t i = max_size(level->min_leaf - 1, sorted.unsorted); i > 0; i--)
        move_left(&left, &weighted[*at++], left_weights);
    double total = (double)node->weight;
    for (; (at = advance(at, end, weighted, left_weights, total, bar, &left)) < end; at++) {
        if (ranks[at[0]] == ranks[sorted.rows[sorted.count - 1]])
            return;
        consider(level, node, sorted, at, left, best);
        if (best->score > bar)
            atomic_store_explicit(record, bar = best->score, memory_order_relaxed);
    }
}

/* Scans the rows of some entries, `step` apart, and then the stand-in for absent rows if asked. */
static inline void scan_side(const tree_level *level, const open_node *node,
                             const ranked_entry *from, ptrdiff_t step, size_t count, bool absent,
                             const scan_room *room, _Atomic double *record, split *best)
{
    for (size_t i = 0; i < count; i++) {
        ranked_entry entry = from[(ptrdiff_t)i * step];
        room->list[i] = entry.row;
        room->ranks[entry.row] = entry.rank;
        room->left_weights[level->weighted[entry.row].slot] = 0;
    }
    room->list[count] = (uint32_t)level->rows;
    sorted_rows sorted = {from->feature, room->list, count + absent, room->ranks, 0};
    scan_rows(level, node, sorted, room->left_weights, record, best);
}

bool scan_entries(const tree_level *level, const open_node *node, const ranked_entry *entries,
                  size_t count, const scan_room *room, _Atomic double *record, split *best)
{
    if (count == node->end - node->begin) {
        scan_side(level, node, entries, 1, count, false, room, record, best);
        return entries[0].rank != entries[count - 1].rank;
    }
    uint32_t fill = room->ranks[level->rows] = level->ranked->fill_ranks[entries->feature];
    size_t below = 0, up_to;
    while (below < count && entries[below].rank < fill)
        below++;
    for (up_to = below; up_to < count && entries[up_to].rank == fill;)
        up_to++;
    if (below > 0)
        scan_side(level, node, entries, 1, below, true, room, record, best);
    if (up_to < count)
        scan_side(level, node, entries + count - 1, -1, count - up_to, true, room, record, best);
    return below > 0 || up_to < count;
}

typedef struct split_search {
    const tree_level *level;
    size_t grain;
    split *bests;            /* pieces x nodes */
    _Atomic double *records; /* by node */
    gini_row *grouped;       /* for codes: the rows by slot */
    uint32_t *starts;        /* of each slot in `grouped` */
} split_search;

/* One node, and the lists of `count` features from `first` on. */
static void search_block_of_lists(const split_search *search, size_t index, size_t first,
                                  size_t count, gini_tally *tallies, int64_t *left_weights,
                                  split *best)
{
    const tree_level *level = search->level;
    const open_node *node = &level->nodes[index];
    _Atomic double *record = &search->records[index];
    const uint32_t *lists = level->lists + first * level->rows + node->begin;
    bool has_next = first + GINI_BLOCK + count <= level->features;
    gini_lists block = {.lists = lists,
                        .next = has_next ? lists + GINI_BLOCK * level->rows : lists,
                        .features = count,
                        .spacing = level->rows,
                        .count = node->end - node->begin,
                        .weighted = level->weighted,
                        .first_slot = node->first_slot,
                        .classes = node->classes};
    double unsplit = (double)node->squares / (double)node->weight;
    double wanted = atomic_load_explicit(record, memory_order_relaxed) - unsplit;
    gini_gains gains;
    bool bounded = count >= FEWEST_BOUNDED;
    if (bounded)
        kernels()->gini->bound_gains(&block, level->class_weights, (float)wanted, tallies, &gains);
    for (size_t j = 0; j < count; j++) {
        sorted_rows sorted = {first + j, lists + j * level->rows, block.count,
                              level->ranked->ranks + (first + j) * level->rows, 0};
        if (bounded) {
            if (!gains.until[j] ||
                unsplit + gains.most[j] < atomic_load_explicit(record, memory_order_relaxed))
                continue;
            sorted.unsorted = (size_t)gains.after[j];
            sorted.count = (size_t)gains.until[j] + 1;
        }
        memset(left_weights + node->first_slot, 0, node->classes * sizeof *left_weights);
        scan_rows(level, node, sorted, left_weights, record, best);
    }
}

static fsp_status search_lists(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const split_search *search = shared;
    const tree_level *level = search->level;
    split *bests = search->bests + begin / search->grain * level->node_count;
    uint32_t *spare;
    int64_t *left_weights;
    gini_tally *tallies;
    TRY_SCRATCH(run, spare, level->rows);
    TRY_SCRATCH(run, left_weights, level->slot_count);
    TRY_SCRATCH(run, tallies, level->ranked->data->classes);
    for (size_t first = begin; first < end; first += GINI_BLOCK) {
        size_t count = min_size(GINI_BLOCK, end - first);
        for (size_t j = first; j < first + count; j++)
            for (size_t i = 0; i < level->parent_count; i++)
                divide_rows(level->source + j * level->rows, level->parents[i].span,
                            level->goes_left, spare, level->lists + j * level->rows);
        for (size_t i = 0; i < level->node_count; i++)
            search_block_of_lists(search, i, first, count, tallies, left_weights, &bests[i]);
    }
    return run_poll(run);
}

/* As divide_rows. */
static size_t divide_entries(const ranked_entry *source, size_t count, const uint8_t *goes_left,
                             ranked_entry *spare, ranked_entry *target)
{
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        ranked_entry entry = source[i];
        target[left] = entry;
        spare[i - left] = entry;
        left += goes_left[entry.row];
    }
    memcpy(target + left, spare, (count - left) * sizeof *spare);
    return left;
}

static fsp_status search_entries(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const split_search *search = shared;
    const tree_level *level = search->level;
    split *bests = search->bests + begin / search->grain * level->node_count;
    size_t *bounds = level->entry_bounds + begin / search->grain * (level->rows + 1);
    bounds[0] = (size_t)level->ranked->starts[begin];
    bounds[level->rows] = (size_t)level->ranked->starts[end];
    ranked_entry *spare, *entries = level->entries;
    scan_room room;
    TRY_SCRATCH(run, spare, bounds[level->rows] - bounds[0]);
    TRY_SCRATCH(run, room.list, level->rows + 1);
    TRY_SCRATCH(run, room.ranks, level->rows + 1);
    TRY_SCRATCH(run, room.left_weights, level->slot_count);
    for (size_t i = 0; i < level->parent_count; i++) {
        divided_span parent = level->parents[i];
        size_t first = bounds[parent.span.begin], count = bounds[parent.span.end] - first;
        bounds[parent.middle] = first + divide_entries(level->source_entries + first, count,
                                                       level->goes_left, spare, entries + first);
    }
    for (size_t i = 0; i < level->node_count; i++) {
        const open_node *node = &level->nodes[i];
        for (size_t first = bounds[node->begin], next = first, last = bounds[node->end];
             first < last; first = next) {
            while (next < last && entries[next].feature == entries[first].feature)
                next++;
            scan_entries(level, node, entries + first, next - first, &room, &search->records[i],
                         &bests[i]);
        }
    }
    return run_poll(run);
}

void group_by_slot(const tree_level *level, gini_row *grouped, uint32_t *starts)
{
    const open_node *end = level->nodes + level->node_count;
    memset(starts, 0, (level->slot_count + 2) * sizeof *starts);
    uint32_t *places = starts + 1;
    for (const open_node *node = level->nodes; node < end; node++)
        for (size_t i = node->begin; i < node->end; i++)
            places[level->weighted[level->members[i]].slot + 1]++;
    for (size_t slot = 1; slot < level->slot_count; slot++)
        places[slot] += places[slot - 1];
    for (const open_node *node = level->nodes; node < end; node++) {
        for (size_t i = node->begin; i < node->end; i++) {
            weighted_row row = level->weighted[level->members[i]];
            grouped[places[row.slot]++] = (gini_row){level->members[i], (int32_t)row.weight};
        }
    }
}

/* One node, and the block of features that begins at `first`. */
static void search_block(const split_search *search, size_t index, size_t first, uint32_t *list,
                         int64_t *left_weights, split *best)
{
    const tree_level *level = search->level;
    const open_node *node = &level->nodes[index];
    const uint8_t *codes = level->coded.codes + first * level->rows;
    const uint32_t *starts = search->starts + node->first_slot;
    _Atomic double *record = &search->records[index];
    float scores[GINI_BLOCK];
    kernels()->gini->best_scores(codes, level->coded.levels[first / GINI_BLOCK], search->grouped,
                                 starts, node->classes, scores);
    double slack = 1 + (node->classes + 8.0) * FLT_EPSILON;
    for (size_t j = 0; j < min_size(GINI_BLOCK, level->features - first); j++) {
        if (scores[j] * slack <= atomic_load_explicit(record, memory_order_relaxed))
            continue;
        sorted_rows sorted = {first + j, list, node->end - node->begin,
                              level->ranked->ranks + (first + j) * level->rows, 0};
        sort_by_code(codes + j, search->grouped + *starts, sorted.count, list);
        memset(left_weights + node->first_slot, 0, node->classes * sizeof *left_weights);
        scan_rows(level, node, sorted, left_weights, record, best);
    }
}

static fsp_status search_codes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const split_search *search = shared;
    const tree_level *level = search->level;
    split *bests = search->bests + begin / search->grain * level->node_count;
    uint32_t *list;
    int64_t *left_weights;
    TRY_SCRATCH(run, list, level->rows);
    TRY_SCRATCH(run, left_weights, level->slot_count);
    for (size_t first = begin; first < end; first += GINI_BLOCK)
        for (size_t i = 0; i < level->node_count; i++)
            search_block(search, i, first, list, left_weights, &bests[i]);
    return run_poll(run);
}

/* Features to a piece. In sparse data it is the same on every level. */
static size_t grain_of(const tree_level *level)
{
    size_t values = 0;
    if (level->entries)
        values = data_stored(level->ranked->data) / level->features + 1;
    else
        for (size_t i = 0; i < level->parent_count; i++)
            values += level->parents[i].span.end - level->parents[i].span.begin;
    size_t grain = max_size(grain_for(4 * values), (level->features - 1) / MOST_PIECES + 1);
    if (level->entries || (level->features < GINI_BLOCK && !level->coded.codes))
        return grain;
    return (grain + GINI_BLOCK - 1) / GINI_BLOCK * GINI_BLOCK;
}

fsp_status add_entry_lists(fsp_run *run, tree_level *level)
{
    TRY_SCRATCH(run, level->entries, data_stored(level->ranked->data));
    size_t pieces = (level->features - 1) / grain_of(level) + 1;
    TRY_SCRATCH(run, level->entry_bounds, pieces * (level->rows + 1));
    return FSP_OK;
}

fsp_status find_splits(fsp_run *run, tree_level *level)
{
    size_t grain = grain_of(level), pieces = (level->features - 1) / grain + 1;
    split_search search = {.level = level, .grain = grain};
    arena mark = run->scratch;
    TRY_SCRATCH_ZEROS(run, search.bests, pieces * level->node_count);
    TRY_SCRATCH_ZEROS(run, search.records, level->node_count);
    if (level->coded.codes) {
        TRY_SCRATCH(run, search.grouped, level->rows);
        TRY_SCRATCH(run, search.starts, level->slot_count + 2);
        group_by_slot(level, search.grouped, search.starts);
    }
    range_body body = level->coded.codes ? search_codes : search_lists;
    FSP_TRY(
        parallel_for(run, level->features, grain, level->entries ? search_entries : body, &search));
    for (size_t i = 0; i < pieces * level->node_count; i++) {
        split *best = &level->nodes[i % level->node_count].best;
        if (beats(&search.bests[i], best))
            *best = search.bests[i];
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
