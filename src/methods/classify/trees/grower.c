/* A tree grows a level at a time, so that a feature's list is fetched once for all of the level's
 * nodes. A node splits unless it is pure, too small, too deep or constant, even if the impurity
 * does not fall: XOR's first split gains nothing. To choose the split, the node's weights are
 * scaled by a power of two and rounded to 30 bits of their sum, which leaves whole weights exact.
 *
 * Pruning keeps the smallest subtree that minimises impurity / total weight + prune x leaves. */
#include "methods/classify/trees/grower.h"

#include "base/memory.h"
#include "methods/classify/trees/drawn.h"
#include "methods/classify/trees/weighted_ranks.h"

enum { WEIGHT_BITS = 30 };

typedef struct class_sum {
    double weight;
    int64_t rounded;
    uint32_t slot;
} class_sum;

struct tree_workspace {
    const tree_grower *grower;
    tree_limits limits;
    grown_tree *tree;
    tree_level level;
    class_sum *classes; /* zero between nodes */
    int32_t *present;   /* the classes of the node in hand */
    uint32_t *spare, *rows;
    tree_node *nodes;
    open_node *other_nodes; /* levels take turns with two arrays */
    drawn_search *drawn;    /* NULL if nodes try every feature */
};

/* The power of two that brings `value` just below 2^bits. */
static int shift_for(double value, int bits)
{
    int exponent;
    frexp(value, &exponent);
    return bits - exponent;
}

fsp_status grower_make(fsp_run *run, const fsp_data *data, grower_use use, tree_grower *grower)
{
    double largest = data->weights ? 0 : 1;
    for (size_t row = 0; data->weights && row < data->rows; row++)
        largest = fmax(largest, data->weights[row]);
    if (largest == 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "every sample has weight zero; give some a larger one");
    size_t value_bytes =
        data_is_sparse(data) ? 2 * sizeof(ranked_entry) + sizeof(uint32_t) : 2 * sizeof(uint32_t);
    FSP_TRY(memory_claim(run, (double)(data_stored(data) * value_bytes), SMALLER_DATA_REMEDY));
    *grower = (tree_grower){.data = data, .use = use};
    TRY_SCRATCH(run, grower->weights, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        grower->weights[row] = data->weights ? ldexp(data->weights[row], shift_for(largest, 1)) : 1;
    FSP_TRY(rank_features(run, data, &grower->ranked));
    if (use == FOR_ONE_TREE &&
        data->weights) /* the trees of an ensemble have weights of their own */
        FSP_TRY(weigh_ranks(run, grower->weights, &grower->ranked));
    if (use == FOR_DRAWN_FEATURES)
        FSP_TRY(code_coarsely(run, &grower->ranked, &grower->coarse));
    else
        FSP_TRY(code_features(run, data, &grower->ranked, &grower->coded));
    grower->lists = grower->ranked.order;
    if (use == FOR_TREES_IN_TURN && grower->lists && !grower->coded.codes)
        TRY_SCRATCH(run, grower->lists, data->features * data->rows);
    return FSP_OK;
}

/* Fills in the node's weight, label and impurity, and returns how many classes it has. */
static size_t weigh_classes(tree_workspace *job, tree_node *node)
{
    size_t count = 0;
    for (size_t i = node->span.begin; i < node->span.end; i++) {
        uint32_t row = job->tree->rows[i];
        int32_t label = job->grower->data->labels[row];
        if (job->classes[label].weight == 0)
            job->present[count++] = label;
        job->classes[label].weight += job->grower->weights[row];
        node->weight += job->grower->weights[row];
    }
    double heaviest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t label = job->present[i];
        double weight = job->classes[label].weight;
        node->impurity += weight * (1 - weight / node->weight);
        if (weight > heaviest || (weight == heaviest && label < node->label)) {
            heaviest = weight;
            node->label = label;
        }
    }
    return count;
}

static void open_for_splitting(tree_workspace *job, size_t index, size_t class_count)
{
    const tree_node *node = &job->tree->nodes[index];
    const int32_t *labels = job->grower->data->labels;
    tree_level *level = &job->level;
    open_node open = {.index = index, .begin = node->span.begin, .end = node->span.end};
    open.first_slot = (uint32_t)level->slot_count;
    open.classes = (uint32_t)class_count;
    int shift = shift_for(node->weight, WEIGHT_BITS);
    /* In two factors, as one could overflow. */
    double scale = ldexp(1, shift / 2), rest = ldexp(1, shift - shift / 2);
    for (size_t i = open.begin; i < open.end; i++) {
        uint32_t row = job->tree->rows[i];
        uint32_t weight = (uint32_t)(job->grower->weights[row] * scale * rest + 0.5);
        level->weighted[row].weight = weight ? weight : 1;
        job->classes[labels[row]].rounded += level->weighted[row].weight;
    }
    for (size_t i = 0; i < class_count; i++) {
        class_sum *sum = &job->classes[job->present[i]];
        sum->slot = (uint32_t)level->slot_count++;
        level->class_weights[sum->slot] = (uint32_t)sum->rounded;
        open.weight += sum->rounded;
        open.squares += sum->rounded * sum->rounded;
    }
    for (size_t i = open.begin; i < open.end; i++) {
        uint32_t row = job->tree->rows[i];
        weighted_row *weighted = &level->weighted[row];
        weighted->slot = job->classes[labels[row]].slot;
        weighted->cross = 2 * job->classes[labels[row]].rounded * weighted->weight;
    }
    level->nodes[level->node_count++] = open;
}

static void add_node(tree_workspace *job, row_span span, size_t depth)
{
    size_t index = job->tree->count++, size = span.end - span.begin;
    job->tree->nodes[index] = (tree_node){.feature = TREE_LEAF, .span = span};
    size_t class_count = weigh_classes(job, &job->tree->nodes[index]);
    if (class_count > 1 && size >= job->limits.min_split && size / 2 >= job->limits.min_leaf &&
        (job->limits.max_depth == 0 || depth < job->limits.max_depth))
        open_for_splitting(job, index, class_count);
    for (size_t i = 0; i < class_count; i++)
        job->classes[job->present[i]] = (class_sum){0};
}

static double threshold_of(const fsp_data *data, const split *chosen)
{
    double low = value_at(data, chosen->last_left, chosen->feature);
    double high = value_at(data, chosen->first_right, chosen->feature);
    double middle = low / 2 + high / 2;
    return middle >= low && middle < high ? middle : low;
}

static void split_node(tree_workspace *job, const open_node *open, size_t depth)
{
    tree_level *level = &job->level;
    grown_tree *tree = job->tree;
    tree_node *node = &tree->nodes[open->index];
    node->feature = (int32_t)open->best.feature;
    node->threshold = threshold_of(job->grower->data, &open->best);
    node->left = (int32_t)tree->count;
    const uint32_t *ranks = ranks_for(level->ranked, open->best.feature, tree->rows + open->begin,
                                      open->end - open->begin, job->spare);
    for (size_t i = open->begin; i < open->end; i++)
        level->goes_left[tree->rows[i]] = ranks[tree->rows[i]] <= open->best.left_rank;
    uint32_t left = divide_rows(tree->rows, node->span, level->goes_left, job->spare, tree->rows);
    size_t open_before = level->node_count;
    add_node(job, (row_span){open->begin, open->begin + left}, depth + 1);
    add_node(job, (row_span){open->begin + left, open->end}, depth + 1);
    if (level->node_count > open_before)
        level->parents[level->parent_count++] = (divided_span){node->span, open->begin + left};
}

/* The root is the left side of a division that sends rows without weight to the right. */
static void add_root(tree_workspace *job)
{
    tree_level *level = &job->level;
    uint32_t *rows = job->tree->rows;
    for (uint32_t row = 0; row < level->rows; row++) {
        rows[row] = row;
        level->goes_left[row] = job->grower->weights[row] > 0;
    }
    row_span all = {0, (uint32_t)level->rows};
    uint32_t weighted = divide_rows(rows, all, level->goes_left, job->spare, rows);
    level->parents[level->parent_count++] = (divided_span){all, weighted};
    add_node(job, (row_span){0, weighted}, 0);
}

static fsp_status grow_levels(fsp_run *run, tree_workspace *job)
{
    tree_level *level = &job->level;
    add_root(job);
    double done = 0;
    for (size_t depth = 0; level->node_count > 0; depth++) {
        FSP_TRY(job->drawn ? find_drawn_splits(run, job->drawn, level) : find_splits(run, level));
        open_node *searched = level->nodes;
        size_t count = level->node_count, open_rows = 0;
        level->source = level->lists;
        level->source_entries = level->entries;
        level->nodes = job->other_nodes;
        job->other_nodes = searched;
        level->node_count = level->parent_count = level->slot_count = 0;
        for (size_t i = 0; i < count; i++) {
            open_rows += searched[i].end - searched[i].begin;
            if (searched[i].best.score > 0)
                split_node(job, &searched[i], depth);
        }
        /* The depth is not known beforehand: guess that the open rows need log2 more levels. */
        done += (double)open_rows;
        FSP_TRY(run_progress(run, done / (done + (double)open_rows * log2((double)open_rows))));
    }
    return FSP_OK;
}

static fsp_status prune(fsp_run *run, grown_tree *tree, double leaf_cost)
{
    double *costs, leaf_price = leaf_cost * tree->nodes[0].weight;
    TRY_SCRATCH(run, costs, tree->count);
    for (size_t i = tree->count; i-- > 0;) {
        tree_node *node = &tree->nodes[i];
        costs[i] = node->impurity + leaf_price;
        if (node->feature != TREE_LEAF && costs[node->left] + costs[node->left + 1] < costs[i])
            costs[i] = costs[node->left] + costs[node->left + 1];
        else
            node->feature = TREE_LEAF;
    }
    return FSP_OK;
}

/* Closes the gaps that pruning left, and measures the depth. Nodes only move towards the root. */
static void compact(grown_tree *tree)
{
    tree->count = 1;
    for (size_t i = 0, level_end = 1; i < tree->count; i++) {
        if (i == level_end) {
            tree->depth++;
            level_end = tree->count;
        }
        tree_node *node = &tree->nodes[i];
        if (node->feature == TREE_LEAF)
            continue;
        tree->nodes[tree->count] = tree->nodes[node->left];
        tree->nodes[tree->count + 1] = tree->nodes[node->left + 1];
        node->left = (int32_t)tree->count;
        tree->count += 2;
    }
}

fsp_status tree_workspace_make(fsp_run *run, const tree_grower *grower, tree_workspace **made)
{
    size_t rows = grower->data->rows;
    tree_workspace *job;
    TRY_SCRATCH_ZEROS(run, job, 1);
    TRY_SCRATCH(run, job->nodes, 2 * rows);
    TRY_SCRATCH(run, job->rows, rows);
    job->grower = grower;
    job->level = (tree_level){.rows = rows,
                              .features = grower->data->features,
                              .ranked = &grower->ranked,
                              .coded = grower->coded,
                              .coarse = grower->coarse,
                              .members = job->rows,
                              .lists = grower->lists};
    TRY_SCRATCH(run, job->level.nodes, rows / 2 + 1);
    TRY_SCRATCH(run, job->other_nodes, rows / 2 + 1);
    TRY_SCRATCH(run, job->level.parents, rows / 2 + 1);
    TRY_SCRATCH(run, job->level.goes_left, rows);
    TRY_SCRATCH(run, job->level.weighted, rows);
    TRY_SCRATCH(run, job->level.class_weights, rows);
    TRY_SCRATCH_ZEROS(run, job->classes, grower->data->classes);
    TRY_SCRATCH(run, job->present, grower->data->classes);
    TRY_SCRATCH(run, job->spare, rows);
    *made = job;
    if (grower->use == FOR_DRAWN_FEATURES)
        return drawn_search_make(run, &job->level, &job->drawn);
    return data_is_sparse(grower->data) ? add_entry_lists(run, &job->level) : FSP_OK;
}

fsp_status grow_tree(fsp_run *run, tree_workspace *job, tree_limits limits, uint64_t seed,
                     grown_tree *tree)
{
    *tree = (grown_tree){.nodes = job->nodes, .rows = job->rows};
    job->tree = tree;
    job->limits = limits;
    job->level.min_leaf = limits.min_leaf;
    job->level.seed = seed;
    job->level.source = job->grower->ranked.order;
    job->level.source_entries = job->grower->ranked.entries;
    job->level.parent_count = 0;
    if (job->drawn)
        drawn_search_begin(job->drawn, limits.features, seed);
    arena mark = run->scratch;
    FSP_TRY(grow_levels(run, job));
    if (limits.prune > 0)
        FSP_TRY(prune(run, tree, limits.prune));
    compact(tree);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
