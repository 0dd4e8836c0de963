/* No lists are kept from level to level. A node puts its rows in falling order of a drawn feature
 * in the cheapest of three ways:
 *
 * - It picks them from the order of all rows, if it has a good part of those. The rows with the
 *   feature's lowest value are never visited, so a sparse feature costs only its other values.
 * - It sorts them by the digits of their ranks.
 * - If it has few rows, a kernel scores a block of features without sorting. Only a feature that
 *   beats the best so far by more than single precision's rounding is then sorted. */
#include "stages/classify/trees/drawn.h"

#include "base/random.h"
#include "kernels/kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { PICKS_PER_SORTED_ROW = 6, MOST_DIGIT_BITS = 11, ROWS_BY_INSERTION = 24 };

struct drawn_search {
    const tree_level *level;
    const uint32_t *order;
    uint32_t *above_lowest; /* by feature: how many rows exceed its lowest value */
    int rank_bits;

    size_t tried;
    random_stream stream;
    uint32_t *deck; /* the features; those that the node has drawn come first */

    gini_row *grouped; /* the level's rows by tally */
    uint32_t *starts;  /* of each tally in `grouped` */
    int64_t *tallies;
    uint8_t *inside;        /* by row: whether the node in hand has it */
    uint64_t *keys, *spare; /* a rank, then its row */
    uint32_t *list;
};

typedef struct node_search {
    open_node *node;
    const gini_row *rows;
    size_t size;
    bool varies; /* in a feature tried so far */
    _Atomic double record;
} node_search;

fsp_status drawn_search_make(fsp_run *run, const tree_level *level, const uint32_t *order,
                             drawn_search **made)
{
    size_t rows = level->rows;
    drawn_search *search;
    TRY_SCRATCH(run, search, 1);
    *search = (drawn_search){.level = level, .order = order, .rank_bits = ilogb((double)rows) + 2};
    TRY_SCRATCH(run, search->above_lowest, level->features);
    TRY_SCRATCH(run, search->deck, level->features);
    TRY_SCRATCH(run, search->grouped, rows);
    TRY_SCRATCH(run, search->starts, rows + 2);
    TRY_SCRATCH(run, search->tallies, rows);
    TRY_SCRATCH_ZEROS(run, search->inside, rows);
    TRY_SCRATCH(run, search->keys, rows);
    TRY_SCRATCH(run, search->spare, rows);
    TRY_SCRATCH(run, search->list, rows + 1);
    /* The rank of the lowest value is its last position. */
    for (size_t j = 0; j < level->features; j++)
        search->above_lowest[j] = (uint32_t)rows - 1 - level->ranks[j * rows + order[j * rows]];
    *made = search;
    return FSP_OK;
}

void drawn_search_begin(drawn_search *search, size_t tried, uint64_t seed)
{
    search->tried = tried;
    search->stream = (random_stream){seed};
    for (uint32_t j = 0; j < search->level->features; j++)
        search->deck[j] = j;
}

static uint32_t draw(drawn_search *search, size_t drawn)
{
    size_t place = drawn + random_below(&search->stream, search->level->features - drawn);
    uint32_t feature = search->deck[place];
    search->deck[place] = search->deck[drawn];
    return search->deck[drawn] = feature;
}

static sorted_rows pick_rows(const drawn_search *search, const node_search *job, size_t feature)
{
    size_t rows = search->level->rows, lowest = rows - search->above_lowest[feature], count = 0;
    const uint32_t *order = search->order + feature * rows;
    const uint8_t *inside = search->inside;
    uint32_t *list = search->list;
#pragma GCC unroll 4
    for (size_t i = rows; i > lowest; i--) {
        uint32_t row = list[count] = order[i - 1];
        count += inside[row];
    }
    list[count] = order[lowest - 1];
    return (sorted_rows){feature, list, count + (count < job->size)};
}

static void sort_by_insertion(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        /* The larger of two is carried along, which needs no branch. */
        uint64_t carried = keys[i];
        for (size_t k = 0; k < i; k++) {
            uint64_t held = keys[k];
            keys[k] = held < carried ? held : carried;
            carried = held < carried ? carried : held;
        }
        keys[i] = carried;
    }
}

/* Returns whichever of the two arrays ends up with the keys. */
static const uint64_t *sort_by_digits(uint64_t *keys, uint64_t *spare, size_t count, int rank_bits)
{
    int widest = (int)min_size(MOST_DIGIT_BITS, (size_t)ilogb((double)count) + 2);
    int passes = (rank_bits - 1) / widest + 1, bits = (rank_bits - 1) / passes + 1;
    uint32_t places[1 << MOST_DIGIT_BITS], mask = (1U << bits) - 1;
    for (int shift = 32; shift < 32 + rank_bits; shift += bits) {
        memset(places, 0, (mask + 1) * sizeof *places);
        for (size_t i = 0; i < count; i++)
            places[keys[i] >> shift & mask]++;
        for (uint32_t digit = 0, below = 0; digit <= mask; digit++)
            places[digit] = below += places[digit];
        for (size_t i = count; i-- > 0;)
            spare[--places[keys[i] >> shift & mask]] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static sorted_rows sort_rows(const drawn_search *search, const node_search *job, size_t feature)
{
    const uint32_t *ranks = search->level->ranks + feature * search->level->rows;
    size_t size = job->size;
    for (size_t i = 0; i < size; i++)
        search->keys[i] = (uint64_t)ranks[job->rows[i].row] << 32 | job->rows[i].row;
    const uint64_t *sorted = search->keys;
    if (size <= ROWS_BY_INSERTION)
        sort_by_insertion(search->keys, size);
    else
        sorted = sort_by_digits(search->keys, search->spare, size, search->rank_bits);
    for (size_t i = 0; i < size; i++)
        search->list[i] = (uint32_t)sorted[size - 1 - i];
    return (sorted_rows){feature, search->list, size};
}

static void try_feature(const drawn_search *search, node_search *job, size_t feature)
{
    sorted_rows sorted = search->above_lowest[feature] <= PICKS_PER_SORTED_ROW * job->size
                             ? pick_rows(search, job, feature)
                             : sort_rows(search, job, feature);
    if (sorted.count < 2)
        return;
    const uint32_t *ranks = search->level->ranks + feature * search->level->rows;
    job->varies = job->varies || ranks[sorted.rows[0]] != ranks[sorted.rows[sorted.count - 1]];
    memset(search->tallies + job->node->first_tally, 0, job->node->classes * sizeof(int64_t));
    scan_rows(search->level, job->node, sorted, search->tallies, &job->record, &job->node->best);
}

/* The kernel knows nothing of min_leaf, so the feature that it scores highest may not be the best.
 */
static void try_block(const drawn_search *search, node_search *job, const uint32_t *features,
                      size_t count)
{
    int32_t ranks[GINI_FEW_ROWS][GINI_BLOCK];
    float scores[GINI_BLOCK];
    memset(ranks, 0, job->size * sizeof *ranks);
    for (size_t j = 0; j < count; j++) {
        const uint32_t *column = search->level->ranks + features[j] * search->level->rows;
        for (size_t i = 0; i < job->size; i++)
            ranks[i][j] = (int32_t)column[job->rows[i].row];
    }
    const open_node *node = job->node;
    kernels()->gini->best_scores_of_few(*ranks, search->grouped, search->starts + node->first_tally,
                                        node->classes, scores);
    for (double slack = 1 + (node->classes + 8.0) * FLT_EPSILON;;) {
        size_t top = 0;
        for (size_t j = 1; j < count; j++)
            top = scores[j] > scores[top] ? j : top;
        if (scores[top] <= node->best.score * slack)
            return;
        try_feature(search, job, features[top]);
        scores[top] = 0;
    }
}

static void search_node(drawn_search *search, node_search *job)
{
    uint32_t block[GINI_BLOCK];
    size_t drawn = 0, waiting = 0;
    while (drawn < search->tried) {
        uint32_t feature = draw(search, drawn++);
        if (job->size <= GINI_FEW_ROWS && search->above_lowest[feature] > 2 * job->size)
            block[waiting++] = feature;
        else
            try_feature(search, job, feature);
        if (waiting == GINI_BLOCK || (waiting > 0 && drawn == search->tried)) {
            try_block(search, job, block, waiting);
            waiting = 0;
        }
    }
    while (!job->varies && drawn < search->level->features)
        try_feature(search, job, draw(search, drawn++));
}

fsp_status find_drawn_splits(fsp_run *run, drawn_search *search, tree_level *level)
{
    group_by_tally(level, search->grouped, search->starts);
    for (open_node *node = level->nodes; node < level->nodes + level->node_count; node++) {
        node_search job = {.node = node,
                           .rows = search->grouped + search->starts[node->first_tally],
                           .size = node->end - node->begin};
        for (size_t i = 0; i < job.size; i++)
            search->inside[job.rows[i].row] = 1;
        search_node(search, &job);
        for (size_t i = 0; i < job.size; i++)
            search->inside[job.rows[i].row] = 0;
    }
    return run_poll(run);
}
