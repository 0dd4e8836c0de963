/* With G and H for the sums of a node's gradients and hessians, its value is -rate G / (H + l2),
 * and it scores G^2 / (H + l2). The leaf whose split raises the score most is split next.
 *
 * Gradients and hessians are scaled so that their sizes sum to 2^30, and rounded. Histograms count
 * no rows: as in LightGBM, a side's rows are judged by its share of the node's hessian. */
#include "methods/classify/boost/newton_tree.h"

#include "base/memory.h"
#include "base/random.h"
#include "methods/classify/boost/histograms.h"

#include <string.h>

static const double least_hessian = 1e-3; /* of a leaf */
static const double largest_step = 10;    /* Newton's overshoots where a class is very unlikely */
static const double score_rounding = 1e-6;

typedef struct open_leaf {
    row_span learning, others; /* of the grower's rows */
    size_t depth;
    gradient_pair total, *histogram;
    bin_split split;
    double gain; /* 0 if it is not to be split */
} open_leaf;

struct newton_grower {
    newton_settings settings;
    split_finder finder;
    gradient_pair *pairs;
    double gradient_unit, hessian_unit;
    uint64_t seed;
    uint32_t *rows, *spare;
    uint8_t *codes;
    tree_node *nodes;
    open_leaf *leaves; /* by node */
    gradient_pair *histograms, **unused;
    size_t histogram_count, unused_count;
};

fsp_status newton_grower_make(fsp_run *run, const binned_data *data, newton_settings settings,
                              size_t threads, newton_grower **made)
{
    newton_grower *grower;
    TRY_SCRATCH_ZEROS(run, grower, 1);
    settings.leaves = min_size(settings.leaves, data->rows);
    grower->settings = settings;
    FSP_TRY(split_finder_make(run, data, threads, &grower->finder));
    TRY_SCRATCH(run, grower->pairs, data->rows);
    TRY_SCRATCH(run, grower->rows, data->rows);
    TRY_SCRATCH(run, grower->spare, data->rows);
    TRY_SCRATCH(run, grower->codes, data->rows);
    TRY_SCRATCH(run, grower->nodes, 2 * settings.leaves);
    TRY_SCRATCH(run, grower->leaves, 2 * settings.leaves);
    size_t count = 0;
    while (count < settings.leaves && worth_keeping(data, data->rows / (count + 1)))
        count++;
    FSP_TRY(memory_check(run, (double)cell_count(data) * sizeof(gradient_pair), "lower bins"));
    TRY_SCRATCH(run, grower->histograms, count * cell_count(data));
    TRY_SCRATCH(run, grower->unused, count);
    grower->histogram_count = count;
    grower->finder.pairs = grower->pairs;
    *made = grower;
    return FSP_OK;
}

static inline float hessian_for(float residual)
{
    return fabsf(residual) * (1 - fabsf(residual));
}

/* Returns the sum over the rows that the tree learns from. */
static gradient_pair round_gradients(newton_grower *grower, const newton_task *task)
{
    enum { SUMS = 8 };
    const float *residuals = task->residuals, *weights = task->weights;
    size_t rows = grower->finder.data->rows;
    double gradients[SUMS] = {0}, hessians[SUMS] = {0}, gradient = 1e-9, hessian = 1e-9;
    for (size_t first = 0; first < rows; first += SUMS)
        for (size_t i = 0; i < min_size(SUMS, rows - first); i++) {
            gradients[i] += weights[first + i] * fabsf(residuals[first + i]);
            hessians[i] += weights[first + i] * hessian_for(residuals[first + i]);
        }
    for (size_t i = 0; i < SUMS; i++) {
        gradient += gradients[i];
        hessian += hessians[i];
    }
    float gradient_scale = (float)(0x1p30 / gradient), hessian_scale = (float)(0x1p30 / hessian);
    grower->gradient_unit = 1 / (double)gradient_scale;
    grower->hessian_unit = 1 / (double)hessian_scale;
    gradient_pair *pairs = grower->pairs, total = 0;
    for (size_t row = 0; row < rows; row++) {
        float scaled = weights[row] * residuals[row] * gradient_scale;
        total += pairs[row] =
            pair_of((int32_t)(scaled + copysignf(0.5F, scaled)),
                    (int32_t)(weights[row] * hessian_for(residuals[row]) * hessian_scale + 0.5F));
    }
    for (size_t i = task->learning; i < rows; i++)
        total -= pairs[task->rows[i]];
    return total;
}

static double newton_step(const newton_grower *grower, gradient_pair sum)
{
    double curvature = hessian_of(sum) * grower->hessian_unit + grower->settings.l2;
    return -gradient_of(sum) * grower->gradient_unit / fmax(curvature, least_hessian);
}

static double score_of(const newton_grower *grower, gradient_pair sum)
{
    return -gradient_of(sum) * grower->gradient_unit * newton_step(grower, sum);
}

static gradient_pair *take_histogram(newton_grower *grower, const node_search *node)
{
    bool kept = node->wanted && worth_keeping(grower->finder.data, node->count);
    return kept && grower->unused_count ? grower->unused[--grower->unused_count] : NULL;
}

static node_search search_for(const newton_grower *grower, size_t node, bool room)
{
    const newton_settings *settings = &grower->settings;
    const open_leaf *leaf = &grower->leaves[node];
    size_t count = leaf->learning.end - leaf->learning.begin;
    double hessian = hessian_of(leaf->total);
    double least = fmax(hessian * ((double)settings->min_leaf - 0.5) / (double)max_size(count, 1),
                        fmax(least_hessian / grower->hessian_unit, 1));
    return (node_search){
        .rows = grower->rows + leaf->learning.begin,
        .count = count,
        .terms = {leaf->total, (int32_t)fmin(least, hessian),
                  (float)fmin(settings->l2 / grower->hessian_unit, 1e30)},
        .wanted = room && count / 2 >= settings->min_leaf && 2 * least <= hessian &&
                  (!settings->max_depth || leaf->depth < settings->max_depth),
        .seed = seed_mix(grower->seed, node + 1),
    };
}

static void note_search(newton_grower *grower, size_t node, const node_search *search)
{
    open_leaf *leaf = &grower->leaves[node];
    leaf->split = search->best;
    if (search->best.score > 0) {
        double score =
            score_of(grower, leaf->split.left) + score_of(grower, leaf->total - leaf->split.left);
        double gain = score - score_of(grower, leaf->total);
        leaf->gain = gain > score_rounding * score ? gain : 0;
    }
    if (leaf->gain > 0 && worth_keeping(grower->finder.data, search->count))
        leaf->histogram = search->histogram;
    else if (search->histogram)
        grower->unused[grower->unused_count++] = search->histogram;
}

/* Keeps the order on both sides, and returns where the right one begins. */
static uint32_t partition(const newton_grower *grower, row_span span, const uint8_t *codes,
                          uint32_t last_bin)
{
    uint32_t *rows = grower->rows, *spare = grower->spare;
    size_t left = span.begin, right = 0;
    for (size_t i = span.begin; i < span.end; i++) {
        uint32_t row = rows[i];
        size_t goes_right = codes[row] > last_bin;
        rows[left] = spare[right] = row;
        left += 1 - goes_right;
        right += goes_right;
    }
    memcpy(rows + left, spare, right * sizeof *rows);
    return (uint32_t)left;
}

static void split_leaf(newton_grower *grower, size_t node, grown_tree *tree)
{
    const binned_data *data = grower->finder.data;
    open_leaf *leaf = &grower->leaves[node], *children = &grower->leaves[tree->count];
    bin_split best = leaf->split;
    const uint8_t *codes = codes_of_place(data, best.place, grower->codes);
    uint32_t learning = partition(grower, leaf->learning, codes, best.last_bin);
    uint32_t others = partition(grower, leaf->others, codes, best.last_bin);
    children[0] = (open_leaf){.learning = {leaf->learning.begin, learning},
                              .others = {leaf->others.begin, others},
                              .depth = leaf->depth + 1,
                              .total = best.left};
    children[1] = (open_leaf){.learning = {learning, leaf->learning.end},
                              .others = {others, leaf->others.end},
                              .depth = leaf->depth + 1,
                              .total = leaf->total - best.left};
    tree->nodes[node] = (tree_node){.feature = data->places[best.place].feature,
                                    .left = (int32_t)tree->count,
                                    .threshold = threshold_after(data, best.place, best.last_bin),
                                    .impurity = leaf->gain / 2};
    leaf->gain = 0;
    tree->nodes[tree->count] = tree->nodes[tree->count + 1] = (tree_node){.feature = TREE_LEAF};
    tree->count += 2;
    tree->depth = max_size(tree->depth, leaf->depth + 1);
}

static fsp_status search_children(fsp_run *run, newton_grower *grower, size_t parent, bool room)
{
    size_t left = (size_t)grower->nodes[parent].left;
    row_span first = grower->leaves[left].learning, second = grower->leaves[left + 1].learning;
    size_t right_is_smaller = second.end - second.begin < first.end - first.begin;
    size_t smaller = left + right_is_smaller, larger = left + 1 - right_is_smaller;
    node_search searches[2] = {search_for(grower, smaller, room), search_for(grower, larger, room)};
    searches[0].histogram = take_histogram(grower, &searches[0]);
    searches[1].histogram = grower->leaves[parent].histogram;
    if (searches[1].histogram && searches[1].wanted) {
        FSP_TRY(search_siblings(run, &grower->finder, searches));
    } else {
        FSP_TRY(search_node(run, &grower->finder, &searches[0]));
        FSP_TRY(search_node(run, &grower->finder, &searches[1]));
    }
    note_search(grower, smaller, &searches[0]);
    note_search(grower, larger, &searches[1]);
    return FSP_OK;
}

static void take_steps(const newton_grower *grower, grown_tree *tree, double *margins)
{
    for (size_t node = 0; node < tree->count; node++) {
        if (tree->nodes[node].feature != TREE_LEAF)
            continue;
        const open_leaf *leaf = &grower->leaves[node];
        double step = fmax(-largest_step, fmin(newton_step(grower, leaf->total), largest_step));
        double value = tree->nodes[node].weight = grower->settings.rate * step;
        for (size_t i = leaf->learning.begin; i < leaf->learning.end; i++)
            margins[grower->rows[i]] += value;
        for (size_t i = leaf->others.begin; i < leaf->others.end; i++)
            margins[grower->rows[i]] += value;
    }
}

static fsp_status plant(fsp_run *run, newton_grower *grower, const newton_task *task)
{
    const binned_data *data = grower->finder.data;
    grower->seed = task->seed;
    draw_features(&grower->finder, grower->settings.features, seed_mix(task->seed, 0));
    memcpy(grower->rows, task->rows, data->rows * sizeof *grower->rows);
    grower->unused_count = grower->histogram_count;
    for (size_t i = 0; i < grower->histogram_count; i++)
        grower->unused[i] = grower->histograms + i * cell_count(data);
    grower->nodes[0] = (tree_node){.feature = TREE_LEAF};
    grower->leaves[0] = (open_leaf){.learning = {0, (uint32_t)task->learning},
                                    .others = {(uint32_t)task->learning, (uint32_t)data->rows},
                                    .total = round_gradients(grower, task)};
    node_search root = search_for(grower, 0, true);
    root.histogram = take_histogram(grower, &root);
    FSP_TRY(search_node(run, &grower->finder, &root));
    note_search(grower, 0, &root);
    return FSP_OK;
}

fsp_status grow_newton_tree(fsp_run *run, newton_grower *grower, const newton_task *task,
                            grown_tree *tree)
{
    *tree = (grown_tree){.nodes = grower->nodes, .count = 1};
    FSP_TRY(plant(run, grower, task));
    for (size_t leaves = 1; leaves < grower->settings.leaves; leaves++) {
        size_t best = 0;
        for (size_t node = 1; node < tree->count; node++)
            best = grower->leaves[node].gain > grower->leaves[best].gain ? node : best;
        if (grower->leaves[best].gain == 0)
            break;
        split_leaf(grower, best, tree);
        FSP_TRY(search_children(run, grower, best, leaves + 1 < grower->settings.leaves));
    }
    take_steps(grower, tree, task->margins);
    return run_poll(run);
}
