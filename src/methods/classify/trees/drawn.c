/* No lists are kept from level to level. A node puts its rows in order of a drawn feature in the
 * cheaper of two ways. It sorts them by their ranks, or it picks them from the order of all rows.
 * Picking goes from the top and stops at the feature's lowest value, so a sparse feature costs only
 * its other values.
 *
 * Most dense features are never put in order. A kernel gives each of a block its best score, if the
 * node has few rows, or else a bound on it from a coarse histogram. They are then tried from the
 * most promising down, until none can beat the best. In a node of few rows, scores within single
 * precision's rounding count as equal. */
#include "methods/classify/trees/drawn.h"

#include "base/random.h"
#include "base/sort.h"
#include "kernels/kernels.h"

#include <float.h>
#include <string.h>

enum { PICKS_PER_SORTED_ROW = 6 };

struct drawn_search {
    const tree_level *level;
    const uint32_t *order;
    uint32_t *above_lowest; /* by feature: how many rows exceed its lowest value */

    size_t tried;
    random_stream stream;
    uint32_t *features; /* those that the node has drawn come first */

    gini_row *grouped; /* the level's rows by slot */
    uint32_t *starts;  /* of each slot in `grouped` */
    int64_t *left_weights;
    uint8_t *inside; /* by row: whether the node in hand has it */
    uint32_t *list;
    double *keys;
    sort_buffer buffer;
    uint8_t *codes; /* rows x GINI_BLOCK */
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
    *search = (drawn_search){.level = level, .order = order};
    TRY_SCRATCH(run, search->above_lowest, level->features);
    TRY_SCRATCH(run, search->features, level->features);
    TRY_SCRATCH(run, search->grouped, rows);
    TRY_SCRATCH(run, search->starts, rows + 2);
    TRY_SCRATCH(run, search->left_weights, rows);
    TRY_SCRATCH_ZEROS(run, search->inside, rows);
    TRY_SCRATCH_ZEROS(run, search->codes, rows * GINI_BLOCK);
    TRY_SCRATCH(run, search->keys, rows);
    FSP_TRY(sort_buffer_new(run, rows, &search->buffer));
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
        search->features[j] = j;
}

static uint32_t draw(drawn_search *search, size_t drawn)
{
    size_t place = drawn + random_below(&search->stream, search->level->features - drawn);
    uint32_t feature = search->features[place];
    search->features[place] = search->features[drawn];
    return search->features[drawn] = feature;
}

static sorted_rows pick_rows(const drawn_search *search, const node_search *job, size_t feature)
{
    size_t rows = search->level->rows, lowest = rows - search->above_lowest[feature], count = 0;
    const uint32_t *order = search->order + feature * rows;
    const uint8_t *inside = search->inside;
    uint32_t *list = search->list;
    for (; rows > lowest; rows--) {
        list[count] = order[rows - 1];
        count += inside[order[rows - 1]];
    }
    list[count] = order[lowest - 1];
    return (sorted_rows){feature, list, count + (count < job->size)};
}

static sorted_rows sort_rows(const drawn_search *search, const node_search *job, size_t feature)
{
    const uint32_t *ranks = search->level->ranks + feature * search->level->rows;
    for (size_t i = 0; i < job->size; i++)
        search->keys[i] = ranks[job->rows[i].row];
    sort_indices(&search->buffer, search->keys, job->size, search->list);
    for (size_t i = 0; i < job->size; i++)
        search->list[i] = job->rows[search->list[i]].row;
    return (sorted_rows){feature, search->list, job->size};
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
    memset(search->left_weights + job->node->first_slot, 0, job->node->classes * sizeof(int64_t));
    scan_rows(search->level, job->node, sorted, search->left_weights, &job->record,
              &job->node->best);
}

static void score_block(const drawn_search *search, const node_search *job,
                        const uint32_t *features, size_t count, float *scores)
{
    int32_t ranks[GINI_FEW_ROWS][GINI_BLOCK];
    memset(ranks, 0, job->size * sizeof *ranks);
    for (size_t j = 0; j < count; j++) {
        const uint32_t *column = search->level->ranks + features[j] * search->level->rows;
        for (size_t i = 0; i < job->size; i++)
            ranks[i][j] = (int32_t)column[job->rows[i].row];
    }
    kernels()->gini->best_scores_of_few(*ranks, search->grouped,
                                        search->starts + job->node->first_slot, job->node->classes,
                                        scores);
}

/* The levels of the histograms are equal parts of all the training rows. */
static void bound_block(const drawn_search *search, const node_search *job,
                        const uint32_t *features, size_t count, float *scores)
{
    const uint32_t *members = search->level->members + job->node->begin;
    uint64_t scale = ((uint64_t)GINI_LEVELS << 32) / (2 * search->level->rows);
    for (size_t j = 0, size = job->size; j < count; j++) {
        const uint32_t *column = search->level->ranks + features[j] * search->level->rows;
        uint8_t *codes = search->codes + j;
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++) {
            size_t row = members[i];
            codes[row * GINI_BLOCK] = (uint8_t)((column[row] * scale >> 32) * GINI_STEP);
        }
    }
    kernels()->gini->bound_scores(search->codes, search->grouped,
                                  search->starts + job->node->first_slot, job->node->classes,
                                  scores);
}

static void try_block(const drawn_search *search, node_search *job, const uint32_t *features,
                      size_t count)
{
    float scores[GINI_BLOCK];
    bool few = job->size <= GINI_FEW_ROWS;
    (few ? score_block : bound_block)(search, job, features, count, scores);
    double rounding = (job->node->classes + 8.0) * FLT_EPSILON;
    for (double slack = few ? 1 + rounding : 1 - rounding;;) {
        size_t top = 0;
        for (size_t j = 1; j < count; j++)
            top = scores[j] > scores[top] ? j : top;
        if (scores[top] <= job->node->best.score * slack)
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
        if (search->above_lowest[feature] > job->size)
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
    group_by_slot(level, search->grouped, search->starts);
    for (open_node *node = level->nodes; node < level->nodes + level->node_count; node++) {
        node_search job = {.node = node,
                           .rows = search->grouped + search->starts[node->first_slot],
                           .size = node->end - node->begin};
        for (size_t i = 0; i < job.size; i++)
            search->inside[job.rows[i].row] = 1;
        search_node(search, &job);
        for (size_t i = 0; i < job.size; i++)
            search->inside[job.rows[i].row] = 0;
    }
    return run_poll(run);
}
