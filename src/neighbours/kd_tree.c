/* A k-d tree (Friedman, Bentley and Finkel, 1977). A node is a range of rows and their bounding
 * box. It is halved at the median of its widest feature, and node i has the children 2i + 1 and 2i
 * + 2.
 *
 * If the nearest of a few classes are asked for, each class gets a tree of its own. In one tree,
 * the search for a distant class would have to visit every nearer row. */
#include "neighbours/kd_tree.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "neighbours/shortlist.h"

#include <float.h>
#include <math.h>

enum { LEAF_ROWS = 32, PROBES_PER_PIECE = 256 };

/* No row of the first child is above the median, and none of the second below it. */
typedef struct kd_cut {
    size_t feature;
    double median;
} kd_cut;

typedef struct kd_tree {
    size_t count, features;
    int32_t label;  /* of all its rows, or ANY_CLASS */
    size_t *rows;   /* leaf by leaf */
    double *points; /* the values of those rows; within a leaf, feature by feature */
    double *boxes;  /* for each node, the lower corner and then the upper */
    kd_cut *cuts;   /* for each node but the leaves */
} kd_tree;

typedef struct kd_node {
    size_t index, begin, end;
} kd_node;

static kd_node child_of(kd_node node, bool second)
{
    size_t middle = (node.begin + node.end) / 2;
    /* By arithmetic, since no branch on `second` could be predicted. */
    return (kd_node){2 * node.index + 1 + second, node.begin + second * (middle - node.begin),
                     middle + second * (node.end - middle)};
}

static double *box_of(const kd_tree *tree, kd_node node)
{
    return tree->boxes + node.index * 2 * tree->features;
}

/* Sets the node's box, and returns its widest feature. */
static size_t enclose(const kd_tree *tree, const double *values, kd_node node)
{
    size_t features = tree->features, widest = 0;
    double *lower = box_of(tree, node), *upper = lower + features;
    for (size_t j = 0; j < features; j++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = node.begin; i < node.end; i++) {
            double value = values[tree->rows[i] * features + j];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        lower[j] = low;
        upper[j] = high;
        if (high - low > upper[widest] - lower[widest])
            widest = j;
    }
    return widest;
}

/* Moves the rows whose value in `column` is below the bound to the front, and counts them. */
static size_t partition(size_t *rows, size_t count, const double *column, size_t stride,
                        double bound)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        size_t row = rows[i];
        rows[i] = rows[below];
        rows[below] = row;
        below += column[row * stride] < bound;
    }
    return below;
}

/* `values` are all the known rows, and `keys` has room for a value from each row of the node. */
static void grow(const kd_tree *tree, const double *values, kd_node node, double *keys)
{
    size_t features = tree->features, count = node.end - node.begin,
           *rows = tree->rows + node.begin;
    size_t widest = enclose(tree, values, node);
    const double *column = values + widest;
    if (count <= LEAF_ROWS) {
        double *points = tree->points + node.begin * features;
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < features; j++)
                points[j * count + i] = values[rows[i] * features + j];
        return;
    }
    for (size_t i = 0; i < count; i++)
        keys[i] = column[rows[i] * features];
    double median = select_value(keys, count, count / 2);
    tree->cuts[node.index] = (kd_cut){widest, median};
    size_t below = partition(rows, count, column, features, median);
    if (below < count / 2) /* rows at the median fill the first half */
        partition(rows + below, count - below, column, features, nextafter(median, INFINITY));
    grow(tree, values, child_of(node, false), keys);
    grow(tree, values, child_of(node, true), keys);
}

typedef struct kd_search {
    const neighbour_query *query;
    const double *values; /* of the known rows */
    kd_tree *trees;       /* by class, or one for all */
    size_t tree_count;
} kd_search;

/* Gives each tree its rows and its memory. */
static fsp_status assign_rows(fsp_run *run, kd_search *job)
{
    const fsp_data *known = job->query->known;
    /* Each tree costs a probe one more descent, and saves it at most the rows of one class. */
    bool by_class =
        job->query->classes && known->classes * known->classes < known->rows / LEAF_ROWS;
    job->tree_count = by_class ? known->classes : 1;
    TRY_SCRATCH_ZEROS(run, job->trees, job->tree_count);
    for (size_t row = 0; row < known->rows; row++)
        job->trees[by_class ? known->labels[row] : 0].count++;
    for (kd_tree *tree = job->trees; tree < job->trees + job->tree_count; tree++) {
        size_t count = tree->count, most_nodes = 4 * count / LEAF_ROWS + 1;
        *tree = (kd_tree){.features = known->features,
                          .label = by_class ? (int32_t)(tree - job->trees) : ANY_CLASS};
        TRY_SCRATCH(run, tree->rows, count);
        TRY_SCRATCH(run, tree->points, count * known->features);
        TRY_SCRATCH(run, tree->cuts, most_nodes);
        TRY_SCRATCH(run, tree->boxes, most_nodes * 2 * known->features);
    }
    for (size_t row = 0; row < known->rows; row++) {
        kd_tree *tree = &job->trees[by_class ? known->labels[row] : 0];
        tree->rows[tree->count++] = row;
    }
    return FSP_OK;
}

static fsp_status grow_trees(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const kd_search *job = shared;
    for (const kd_tree *tree = job->trees + begin; tree < job->trees + end; tree++) {
        double *keys;
        TRY_SCRATCH(run, keys, tree->count);
        grow(tree, job->values, (kd_node){.end = tree->count}, keys);
    }
    return run_poll(run);
}

/* One probe's way through one tree. */
typedef struct descent {
    const kd_tree *tree;
    const double *probe;
    shortlist *list;
    double *row;   /* room for one */
    double radius; /* squared; no row beyond it can join the list */
} descent;

/* Widened, because the sums in this file round differently from the metric's. */
static void update_radius(descent *walk)
{
    walk->radius = shortlist_radius(walk->list, walk->tree->label) * (1 + 1e-12) + DBL_MIN;
}

static double squared_distance_to_box(const descent *walk, kd_node node)
{
    size_t features = walk->tree->features;
    const double *lower = box_of(walk->tree, node), *upper = lower + features;
    double sum = 0;
    for (size_t j = 0; j < features; j++) {
        double value = walk->probe[j], nearest = value > lower[j] ? value : lower[j];
        nearest = nearest < upper[j] ? nearest : upper[j];
        sum += (value - nearest) * (value - nearest);
    }
    return sum;
}

static void offer(descent *walk, kd_node leaf, size_t place)
{
    size_t features = walk->tree->features, count = leaf.end - leaf.begin;
    for (size_t j = 0; j < features; j++)
        walk->row[j] = walk->tree->points[leaf.begin * features + j * count + place];
    shortlist_offer(walk->list, walk->tree->rows[leaf.begin + place],
                    squared_separation((point){walk->probe, 0}, (point){walk->row, 0}, features));
    update_radius(walk);
}

/* The nearest row goes first, as it often rules out all the others. */
static void search_leaf(descent *walk, kd_node leaf)
{
    size_t features = walk->tree->features, count = leaf.end - leaf.begin, nearest = 0;
    const double *points = walk->tree->points + leaf.begin * features;
    double sums[LEAF_ROWS] = {0}, least = INFINITY;
    for (size_t j = 0; j < features; j++, points += count)
        for (size_t i = 0; i < count; i++)
            sums[i] += (walk->probe[j] - points[i]) * (walk->probe[j] - points[i]);
    for (size_t i = 0; i < count; i++) {
        nearest = sums[i] < least ? i : nearest;
        least = sums[i] < least ? sums[i] : least;
    }
    if (!count || sums[nearest] > walk->radius)
        return;
    offer(walk, leaf, nearest);
    for (size_t i = 0; i < count; i++)
        if (!(sums[i] > walk->radius) && i != nearest)
            offer(walk, leaf, i);
}

/* Only what is certainly beyond the radius is passed over: a probe that has overflowed into NaN
 * must still get its neighbours. */
static void descend(descent *walk, kd_node node)
{
    /* On the way down to the probe's leaf, the other children wait. */
    kd_node others[8 * sizeof(size_t)];
    double gaps[8 * sizeof(size_t)];
    size_t depth = 0;
    for (; node.end - node.begin > LEAF_ROWS; depth++) {
        kd_cut cut = walk->tree->cuts[node.index];
        double gap = walk->probe[cut.feature] - cut.median;
        gaps[depth] = gap * gap;
        others[depth] = child_of(node, !(gap > 0));
        node = child_of(node, gap > 0);
    }
    search_leaf(walk, node);
    while (depth--)
        if (!(gaps[depth] > walk->radius) &&
            !(squared_distance_to_box(walk, others[depth]) > walk->radius))
            descend(walk, others[depth]);
}

static fsp_status search_probes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const kd_search *job = shared;
    shortlist list;
    double *buffer, *row;
    FSP_TRY(shortlist_new(run, job->query, &list));
    TRY_SCRATCH(run, buffer, job->query->probes->features);
    TRY_SCRATCH(run, row, job->query->probes->features);
    for (size_t i = begin; i < end; i++) {
        const double *probe = data_row(job->query->probes, i, buffer);
        for (size_t t = 0; t < job->tree_count; t++) {
            descent walk = {.tree = &job->trees[t], .probe = probe, .list = &list, .row = row};
            kd_node root = {.end = walk.tree->count};
            update_radius(&walk);
            if (!(squared_distance_to_box(&walk, root) > walk.radius))
                descend(&walk, root);
        }
        shortlist_deliver(&list, i);
    }
    return run_poll(run);
}

fsp_status kd_forest_of(fsp_run *run, const neighbour_query *query, kd_forest *forest)
{
    kd_search job = {.query = query};
    FSP_TRY(assign_rows(run, &job));
    *forest = (kd_forest){job.trees, job.tree_count};
    arena mark = run->scratch;
    FSP_TRY(data_reals(run, query->known, &job.values));
    FSP_TRY(parallel_for(run, job.tree_count, 1, grow_trees, &job));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status kd_forest_search(fsp_run *run, const neighbour_query *query, kd_forest forest)
{
    kd_search job = {.query = query, .trees = forest.trees, .tree_count = forest.count};
    return parallel_for(run, query->probes->rows, PROBES_PER_PIECE, search_probes, &job);
}
