/* No lists are kept from level to level. A node puts its rows in order of a drawn feature in the
 * cheaper of two ways. It sorts them by their ranks, or it picks them from the order of all rows.
 * Picking goes from the top and stops at the feature's lowest value, so a feature that is mostly
 * zero costs only its other values. In sparse data it goes through the feature's entries.
 *
 * Most dense features are never put in order. A kernel gives each of a block its best score, if the
 * node has few rows, or else a bound on it from a coarse histogram. They are then tried from the
 * most promising down, until none can beat the best, and only the rows of the histogram's
 * promising levels are sorted. In a node of few rows, scores within single
 * precision's rounding count as equal. Which features go to the kernel depends on their values
 * alone, so dense and sparse data give the same trees. */
#include "methods/classify/trees/drawn.h"

#include "base/random.h"
#include "kernels/kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    PICKS_PER_SORTED_ROW = 6,
    PICKS_PER_BOUNDED_ROW = 3, /* fewer, as only some of those rows would be sorted */

    KERNEL_ROWS_PER_VALUE = 4,
    MARKS_PER_DRAW = 16,
    PADDING = 4,
    ROWS_AHEAD = 12
};

struct drawn_search {
    const tree_level *level;
    const feature_ranks *ranked;

    size_t tried;
    random_stream stream;
    uint32_t *features; /* those that the node has drawn come first */

    gini_row *grouped; /* the level's rows by slot */
    uint32_t *starts;  /* of each slot in `grouped` */
    scan_room room;
    uint8_t *inside; /* by row: whether the node in hand has it */
    uint8_t *stored; /* by sparse feature: whether a small node stores it */
    ranked_entry *picked;
    uint32_t *between;
    uint64_t *keys; /* for twice the rows */
    uint8_t *codes; /* rows x GINI_BLOCK */
};

typedef struct node_search {
    open_node *node;
    const gini_row *rows;
    size_t size;
    bool marked; /* its features, in `stored` */
    bool varies; /* in a feature tried so far */
    _Atomic double record;
} node_search;

fsp_status drawn_search_make(fsp_run *run, const tree_level *level, drawn_search **made)
{
    size_t rows = level->rows;
    drawn_search *search;
    TRY_SCRATCH(run, search, 1);
    *search = (drawn_search){.level = level, .ranked = level->ranked};
    TRY_SCRATCH(run, search->features, level->features);
    TRY_SCRATCH(run, search->grouped, rows);
    TRY_SCRATCH(run, search->starts, rows + 2);
    TRY_SCRATCH(run, search->room.left_weights, rows);
    TRY_SCRATCH_ZEROS(run, search->inside, rows);
    TRY_SCRATCH_ZEROS(run, search->stored, level->features);
    TRY_SCRATCH_ZEROS(run, search->codes, rows * GINI_BLOCK);
    TRY_SCRATCH(run, search->between, rows);
    TRY_SCRATCH(run, search->keys, 2 * rows);
    TRY_SCRATCH(run, search->room.list, rows + 1);
    TRY_SCRATCH(run, search->room.ranks, rows + 1);
    TRY_SCRATCH(run, search->picked, rows + 1);
    *made = search;
    return FSP_OK;
}

void drawn_search_begin(drawn_search *search, size_t tried, uint64_t seed)
{
    search->tried = tried;
    search->stream = (random_stream){seed};
    for (uint32_t j = 0; j < search->level->features; j++)
        search->features[j] = j;
}

static uint32_t draw(drawn_search *search, size_t drawn)
{
    size_t place = drawn + random_below(&search->stream, search->level->features - drawn);
    uint32_t feature = search->features[place];
    search->features[place] = search->features[drawn];
    return search->features[drawn] = feature;
}

static const uint32_t *ranks_in_node(const drawn_search *search, const node_search *job,
                                     size_t feature)
{
    return ranks_for(search->ranked, feature, search->level->members + job->node->begin, job->size,
                     search->room.ranks);
}

static sorted_rows pick_rows(const drawn_search *search, const node_search *job, size_t feature)
{
    size_t rows = search->level->rows, lowest = rows - search->ranked->above_lowest[feature],
           count = 0;
    const uint32_t *order = search->ranked->order + feature * rows;
    const uint8_t *inside = search->inside;
    uint32_t *list = search->room.list;
    for (; rows > lowest; rows--) {
        list[count] = order[rows - 1];
        count += inside[order[rows - 1]];
    }
    list[count] = order[lowest - 1];
    return (sorted_rows){feature, list, count + (count < job->size),
                         ranks_in_node(search, job, feature), 0};
}

/* A row's place is the number of lower ranks, which takes no branch to find. */
static void place_few(uint32_t *list, size_t size, const uint32_t *ranks)
{
    int32_t keys[GINI_FEW_ROWS];
    uint32_t rows[GINI_FEW_ROWS];
    uint8_t taken[GINI_FEW_ROWS] = {0};
    for (size_t i = 0; i < size; i++) {
        rows[i] = list[i];
        keys[i] = (int32_t)ranks[rows[i]];
    }
    size_t padded = (size + PADDING - 1) / PADDING * PADDING;
    for (size_t i = size; i < padded; i++)
        keys[i] = INT32_MAX;
    for (size_t i = 0; i < size; i++) {
        uint32_t lower = 0;
#pragma omp simd reduction(+ : lower)
        for (size_t k = 0; k < padded; k++)
            lower += keys[k] < keys[i];
        list[lower + taken[lower]++] = rows[i];
    }
}

/* A radix sort, a byte of the ranks at a time. A key has the rank above the row. */
static void place_many(const drawn_search *search, uint32_t *list, size_t size,
                       const uint32_t *ranks)
{
    uint64_t *keys = search->keys, *placed = keys + size;
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t rank = ranks[list[i]];
        keys[i] = (uint64_t)rank << 32 | list[i];
        low = rank < low ? rank : low;
        high = rank > high ? rank : high;
    }
    for (size_t i = 0; i < size; i++)
        keys[i] -= (uint64_t)low << 32;
    for (size_t shift = 32, rest = high - low; rest > 0; shift += 8, rest >>= 8) {
        uint32_t places[UINT8_MAX + 1] = {0};
        for (size_t i = 0; i < size; i++)
            places[(uint8_t)(keys[i] >> shift)]++;
        for (uint32_t byte = 0, start = 0; byte <= min_size(rest, UINT8_MAX); byte++) {
            uint32_t count = places[byte];
            places[byte] = start;
            start += count;
        }
        for (size_t i = 0; i < size; i++)
            placed[places[(uint8_t)(keys[i] >> shift)]++] = keys[i];
        uint64_t *emptied = keys;
        keys = placed;
        placed = emptied;
    }
    for (size_t i = 0; i < size; i++)
        list[i] = (uint32_t)keys[i];
}

static void sort_by_rank(const drawn_search *search, uint32_t *list, size_t size,
                         const uint32_t *ranks)
{
    if (size <= GINI_FEW_ROWS)
        place_few(list, size, ranks);
    else
        place_many(search, list, size, ranks);
}

static sorted_rows sort_rows(const drawn_search *search, const node_search *job, size_t feature)
{
    const uint32_t *ranks = ranks_in_node(search, job, feature);
    uint32_t *list = search->room.list;
    memcpy(list, search->level->members + job->node->begin, job->size * sizeof *list);
    sort_by_rank(search, list, job->size, ranks);
    return (sorted_rows){feature, list, job->size, ranks, 0};
}

/* Sorts only the rows whose codes are from `low` to `high`. `codes` are the feature's in a block.
 */
static sorted_rows sort_between(const drawn_search *search, const node_search *job, size_t feature,
                                const uint8_t *codes, size_t low, size_t high)
{
    const uint32_t *members = search->level->members + job->node->begin;
    uint32_t *list = search->room.list, *between = search->between;
    size_t below = 0, count = 0;
    for (size_t i = 0, size = job->size; i < size; i++) {
        size_t code = codes[(size_t)members[i] * GINI_BLOCK];
        list[below] = between[count] = members[i];
        below += code < low;
        count += code - low <= high - low;
    }
    const uint32_t *ranks = ranks_in_node(search, job, feature);
    sort_by_rank(search, between, count, ranks);
    memcpy(list + below, between, count * sizeof *list);
    return (sorted_rows){feature, list, count ? below + count : 0, ranks, below};
}

static void try_entries(const drawn_search *search, node_search *job, size_t feature)
{
    const ranked_entry *entries = search->ranked->entries + search->ranked->starts[feature];
    const uint8_t *inside = search->inside;
    ranked_entry *picked = search->picked;
    size_t count = 0;
    for (size_t i = 0, stored = entry_count(search->ranked, feature); i < stored; i++) {
        picked[count] = entries[i];
        count += inside[entries[i].row];
    }
    if (count > 0)
        job->varies |= scan_entries(search->level, job->node, picked, count, &search->room,
                                    &job->record, &job->node->best);
}

static void try_rows(const drawn_search *search, node_search *job, sorted_rows sorted)
{
    if (sorted.count < 2)
        return;
    const uint32_t *ranks = sorted.ranks;
    job->varies = job->varies || ranks[sorted.rows[0]] != ranks[sorted.rows[sorted.count - 1]];
    memset(search->room.left_weights + job->node->first_slot, 0,
           job->node->classes * sizeof(int64_t));
    scan_rows(search->level, job->node, sorted, search->room.left_weights, &job->record,
              &job->node->best);
}

static bool is_absent(const drawn_search *search, const node_search *job, size_t feature)
{
    return job->marked && !search->stored[feature];
}

static void try_feature(const drawn_search *search, node_search *job, size_t feature)
{
    if (is_absent(search, job, feature))
        return;
    const feature_ranks *sorted = search->ranked;
    size_t picks = sorted->entries ? entry_count(sorted, feature) : sorted->above_lowest[feature];
    if (picks > PICKS_PER_SORTED_ROW * job->size)
        try_rows(search, job, sort_rows(search, job, feature));
    else if (sorted->entries)
        try_entries(search, job, feature);
    else
        try_rows(search, job, pick_rows(search, job, feature));
}

static void score_block(const drawn_search *search, const node_search *job,
                        const uint32_t *features, size_t count, float *scores)
{
    int32_t ranks[GINI_FEW_ROWS][GINI_BLOCK];
    memset(ranks, 0, job->size * sizeof *ranks);
    for (size_t j = 0; j < count; j++) {
        if (is_absent(search, job, features[j]))
            continue;
        const uint32_t *column = ranks_in_node(search, job, features[j]);
        for (size_t i = 0; i < job->size; i++)
            ranks[i][j] = (int32_t)column[job->rows[i].row];
    }
    kernels()->gini->best_scores_of_few(*ranks, search->grouped,
                                        search->starts + job->node->first_slot, job->node->classes,
                                        scores);
}

/* This and the next give the kernel the coarse codes of the node's rows. */
static void copy_codes(const drawn_search *search, const node_search *job, const uint32_t *features,
                       size_t count)
{
    const uint32_t *members = search->level->members + job->node->begin;
    const tree_level *level = search->level;
    for (size_t i = 0, size = job->size; i < size; i++) {
        const uint8_t *later =
            level->coarse + members[min_size(i + ROWS_AHEAD, size - 1)] * level->features;
        __builtin_prefetch(later);
        __builtin_prefetch(later + level->features - 1);
        const uint8_t *source = level->coarse + members[i] * level->features;
        uint8_t *restrict codes = search->codes + (size_t)members[i] * GINI_BLOCK;
#pragma GCC unroll 16
        for (size_t j = 0; j < count; j++)
            codes[j] = source[features[j]];
    }
}

static void code_ranks(const drawn_search *search, const node_search *job, const uint32_t *features,
                       size_t count)
{
    const uint32_t *members = search->level->members + job->node->begin;
    uint64_t scale = coarse_scale(search->level->rows);
    for (size_t j = 0, size = job->size; j < count; j++) {
        const uint32_t *column = ranks_in_node(search, job, features[j]);
        uint8_t *codes = search->codes + j;
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++)
            codes[(size_t)members[i] * GINI_BLOCK] = coarse_code(column[members[i]], scale);
    }
}

static size_t highest(const float *scores, size_t count)
{
    size_t top = 0;
    for (size_t j = 1; j < count; j++)
        top = scores[j] > scores[top] ? j : top;
    return top;
}

static double rounding_of(const node_search *job)
{
    return (job->node->classes + 8.0) * FLT_EPSILON;
}

static void try_by_bounds(const drawn_search *search, node_search *job, const uint32_t *features,
                          size_t count)
{
    (search->level->coarse ? copy_codes : code_ranks)(search, job, features, count);
    gini_bounds bounds;
    kernels()->gini->bound_scores(search->codes, search->grouped,
                                  search->starts + job->node->first_slot, job->node->classes,
                                  &bounds);
    double slack = 1 - rounding_of(job);
    if (search->level->min_leaf == 1) /* or else the best split between levels may be forbidden */
        job->record = fmax(job->record, bounds.least[highest(bounds.least, count)] * slack);
    for (;;) {
        size_t top = highest(bounds.most, count), low = 0, high = GINI_LEVELS - 1;
        double bar = job->record * slack;
        if (bounds.most[top] <= bar)
            return;
        while (bounds.levels[low][top] <= bar)
            low++;
        while (bounds.levels[high][top] <= bar)
            high--;
        if (search->ranked->above_lowest[features[top]] <= PICKS_PER_BOUNDED_ROW * job->size)
            try_feature(search, job, features[top]);
        else
            try_rows(search, job,
                     sort_between(search, job, features[top], search->codes + top, low * GINI_STEP,
                                  high * GINI_STEP));
        bounds.most[top] = 0;
    }
}

static void try_by_scores(const drawn_search *search, node_search *job, const uint32_t *features,
                          size_t count)
{
    float scores[GINI_BLOCK];
    score_block(search, job, features, count, scores);
    for (;;) {
        size_t top = highest(scores, count);
        if (scores[top] <= job->node->best.score * (1 + rounding_of(job)))
            return;
        try_feature(search, job, features[top]);
        scores[top] = 0;
    }
}

/* The kernels read every row of the node, which is a waste where nearly all have one value. */
static bool suits_kernels(const feature_ranks *sorted, size_t feature, size_t rows)
{
    return sorted->above_lowest[feature] > rows &&
           (size_t)KERNEL_ROWS_PER_VALUE * sorted->off_median[feature] > rows;
}

static void search_node(drawn_search *search, node_search *job)
{
    uint32_t block[GINI_BLOCK];
    size_t drawn = 0, waiting = 0;
    while (drawn < search->tried) {
        uint32_t feature = draw(search, drawn++);
        if (suits_kernels(search->ranked, feature, job->size))
            block[waiting++] = feature;
        else
            try_feature(search, job, feature);
        if (waiting == GINI_BLOCK || (waiting > 0 && drawn == search->tried)) {
            (job->size <= GINI_FEW_ROWS ? try_by_scores : try_by_bounds)(search, job, block,
                                                                         waiting);
            waiting = 0;
        }
    }
    while (!job->varies && drawn < search->level->features)
        try_feature(search, job, draw(search, drawn++));
}

/* A small node of sparse data lacks nearly every feature that it draws. Marking those that it has
 * is quicker than searching the column of each. */
static bool worth_marking(const drawn_search *search, size_t size)
{
    const fsp_data *data = search->ranked->data;
    return data_is_sparse(data) &&
           size * (data_stored(data) / data->rows) <= MARKS_PER_DRAW * search->tried;
}

static void mark_node(const drawn_search *search, const node_search *job, uint8_t mark)
{
    const fsp_data *data = search->ranked->data;
    uint8_t *inside = search->inside, *stored = search->stored;
    const gini_row *end = job->rows + job->size;
    for (const gini_row *member = job->rows; member < end; member++)
        inside[member->row] = mark;
    if (!job->marked)
        return;
    for (const gini_row *member = job->rows; member < end; member++) {
        const int32_t *last = data->columns + data->row_starts[member->row + 1];
        for (const int32_t *column = data->columns + data->row_starts[member->row]; column < last;
             column++)
            stored[*column] = mark;
    }
}

fsp_status find_drawn_splits(fsp_run *run, drawn_search *search, tree_level *level)
{
    group_by_slot(level, search->grouped, search->starts);
    for (open_node *node = level->nodes; node < level->nodes + level->node_count; node++) {
        node_search job = {.node = node,
                           .rows = search->grouped + search->starts[node->first_slot],
                           .size = node->end - node->begin};
        job.marked = worth_marking(search, job.size);
        mark_node(search, &job, 1);
        search_node(search, &job);
        mark_node(search, &job, 0);
    }
    return run_poll(run);
}
