#include "methods/classify/trees/stored.h"

#include "methods/blocks.h"

#include <string.h>

enum { WALKERS = 128, STEPS = 4, MOST_ROWS_AT_ONCE = 1024, FEWEST_PIECES = 16 };

static const double largest_vote = 1e6; /* a logarithm of odds stays far below */

fsp_status trees_store(fsp_run *run, const grown_tree *trees, size_t count, fsp_state *state)
{
    size_t nodes = 0;
    for (size_t t = 0; t < count; t++)
        nodes += trees[t].count;
    if (nodes > INT32_MAX)
        return run_fail(run, FSP_ERROR_DATA, "the trees have too many nodes; raise min_split");
    int32_t *roots, *features, *children, *labels;
    double *thresholds;
    FSP_TRY(state_add_integers(run, state, "roots", count, &roots));
    FSP_TRY(state_add_integers(run, state, "features", nodes, &features));
    FSP_TRY(state_add_reals(run, state, "thresholds", nodes, &thresholds));
    FSP_TRY(state_add_integers(run, state, "children", nodes, &children));
    FSP_TRY(state_add_integers(run, state, "labels", nodes, &labels));
    size_t at = 0, depth = 0;
    for (size_t t = 0; t < count; t++) {
        roots[t] = (int32_t)at;
        depth = max_size(depth, trees[t].depth);
        for (size_t i = 0; i < trees[t].count; i++, at++) {
            const tree_node *node = &trees[t].nodes[i];
            bool leaf = node->feature == TREE_LEAF;
            features[at] = node->feature;
            thresholds[at] = leaf ? 0 : node->threshold;
            children[at] = leaf ? 0 : roots[t] + node->left;
            labels[at] = node->label;
        }
    }
    FSP_TRY(state_add_diagnostic(run, state, "leaves", (double)(nodes + count) / 2));
    return state_add_diagnostic(run, state, "depth", (double)depth);
}

stored_trees trees_of(const fsp_state *state)
{
    return (stored_trees){.trees = state_find(state, "roots")->rows,
                          .nodes = state_find(state, "features")->rows,
                          .roots = state_values(state, "roots"),
                          .features = state_values(state, "features"),
                          .children = state_values(state, "children"),
                          .labels = state_values(state, "labels"),
                          .thresholds = state_values(state, "thresholds")};
}

fsp_status trees_validate(fsp_run *run, const fsp_state *state)
{
    const state_array *features;
    FSP_TRY(state_expect(run, state, "features", ARRAY_INTEGERS, ANY_SIZE, 1, &features));
    size_t nodes = features->rows;
    FSP_TRY(state_expect_indices(run, state, "roots", ANY_SIZE, nodes, NULL));
    FSP_TRY(state_expect_indices(run, state, "children", nodes, nodes, NULL));
    FSP_TRY(state_expect_indices(run, state, "labels", nodes, state->classes, NULL));
    FSP_TRY(state_expect(run, state, "thresholds", ARRAY_REALS, nodes, 1, NULL));
    stored_trees trees = trees_of(state);
    for (size_t i = 0; i < nodes; i++) {
        /* Children that come after their parent rule out cycles. */
        size_t left = (size_t)trees.children[i];
        if (trees.features[i] != TREE_LEAF &&
            ((size_t)trees.features[i] >= state->input.features || left <= i || left + 1 >= nodes))
            return run_fail(run, FSP_ERROR_DATA, "node %zu has a wrong feature or child", i);
    }
    return FSP_OK;
}

fsp_status trees_expect_votes(fsp_run *run, const fsp_state *state, const char *name, size_t count)
{
    FSP_TRY(state_expect(run, state, name, ARRAY_REALS, count, 1, NULL));
    const double *votes = state_values(state, name);
    for (size_t i = 0; i < count; i++)
        if (votes[i] <= 0 || votes[i] > largest_vote)
            return run_fail(run, FSP_ERROR_DATA, "entry %zu of '%s' is out of range", i, name);
    return FSP_OK;
}

/* Rows go down the tree side by side and without branches, so that none waits for another. */
static void step_down(const tree_votes *job, const uint32_t *rows, int32_t *nodes, size_t count)
{
    const stored_trees trees = job->trees;
    const fsp_data input = *job->input;
    for (size_t k = 0; k < count; k++) {
        int32_t node = nodes[k], feature = trees.features[node], moves = -(feature != TREE_LEAF);
        double value = data_value_at(&input, rows[k] * input.features + (size_t)(feature & moves));
        nodes[k] += (trees.children[node] + (value > trees.thresholds[node]) - node) & moves;
    }
}

static void vote_of_tree(const tree_votes *job, size_t tree, size_t first, size_t count,
                         double *scores)
{
    const bool *skipped = job->skipped ? job->skipped + tree * job->input->rows : NULL;
    int32_t nodes[WALKERS] = {0}, root = job->trees.roots[tree];
    uint32_t rows[WALKERS] = {0};
    size_t walking = 0;
    for (size_t row = first; row < first + count; row++) {
        nodes[walking] = root;
        rows[walking] = (uint32_t)row;
        walking += !(skipped && skipped[row]);
    }
    while (walking > 0) {
        for (size_t step = 0; step < STEPS; step++)
            step_down(job, rows, nodes, walking);
        size_t kept = 0;
        for (size_t k = 0; k < walking; k++) {
            if (job->trees.features[nodes[k]] == TREE_LEAF) {
                job->vote(job->user, tree, (size_t)nodes[k],
                          scores + (rows[k] - first) * job->classes);
            } else {
                nodes[kept] = nodes[k];
                rows[kept++] = rows[k];
            }
        }
        walking = kept;
    }
}

/* Some of SET_ROWS consecutive rows, with a bit for each. */
typedef uint64_t row_set;
enum { SET_ROWS = 64 };

typedef struct sparse_block {
    size_t first, count;
    row_set *storing; /* by feature: the rows that store it */
} sparse_block;

static void flip_stored(const fsp_data *input, sparse_block block)
{
    for (size_t i = 0; i < block.count; i++)
        for (size_t k = data_row_start(input, block.first + i);
             k < data_row_start(input, block.first + i + 1); k++)
            block.storing[input->columns[k]] ^= (row_set)1 << i;
}

static row_set rows_going_right(const tree_votes *job, sparse_block block, int32_t node,
                                row_set rows)
{
    size_t feature = (size_t)job->trees.features[node];
    double threshold = job->trees.thresholds[node];
    row_set storing = rows & block.storing[feature];
    row_set right = data_fill(job->input, feature) > threshold ? rows ^ storing : 0;
    for (; storing; storing &= storing - 1) {
        size_t i = (size_t)__builtin_ctzll(storing);
        right |= (row_set)(value_at(job->input, block.first + i, feature) > threshold) << i;
    }
    return right;
}

/* Sparse rows go down the tree as sets, since all that lack a node's feature go the same way. */
static void vote_on_sets(const tree_votes *job, size_t tree, sparse_block block, double *scores)
{
    struct {
        int32_t node;
        row_set rows;
    } waiting[SET_ROWS] = {{job->trees.roots[tree], 0}};
    for (size_t i = 0; i < block.count; i++)
        if (!job->skipped || !job->skipped[tree * job->input->rows + block.first + i])
            waiting[0].rows |= (row_set)1 << i;
    for (size_t count = 1; count-- > 0;) {
        int32_t node = waiting[count].node;
        row_set rows = waiting[count].rows;
        while (job->trees.features[node] != TREE_LEAF) {
            row_set right = rows_going_right(job, block, node, rows);
            node = job->trees.children[node];
            if (right == rows) {
                node++;
            } else if (right) {
                waiting[count].node = node + 1;
                waiting[count++].rows = right;
                rows ^= right;
            }
        }
        for (; rows; rows &= rows - 1)
            job->vote(job->user, tree, (size_t)node,
                      scores + (size_t)__builtin_ctzll(rows) * job->classes);
    }
}

static fsp_status count_sparse_votes(fsp_run *run, const tree_votes *job, size_t begin, size_t end,
                                     double *scores)
{
    sparse_block block;
    TRY_SCRATCH_ZEROS(run, block.storing, job->input->features);
    for (block.first = begin; block.first < end; block.first += SET_ROWS) {
        block.count = min_size(SET_ROWS, end - block.first);
        flip_stored(job->input, block);
        for (size_t tree = 0; tree < job->trees.trees; tree++)
            vote_on_sets(job, tree, block, scores + (block.first - begin) * job->classes);
        flip_stored(job->input, block);
    }
    return FSP_OK;
}

fsp_status count_votes(fsp_run *run, const tree_votes *job, size_t begin, size_t end,
                       double *scores)
{
    memset(scores, 0, (end - begin) * job->classes * sizeof *scores);
    if (data_is_sparse(job->input))
        return count_sparse_votes(run, job, begin, end, scores);
    for (size_t tree = 0; tree < job->trees.trees; tree++)
        for (size_t row = begin; row < end; row += WALKERS)
            vote_of_tree(job, tree, row, min_size(WALKERS, end - row),
                         scores + (row - begin) * job->classes);
    return FSP_OK;
}

/* A piece fetches every tree, so it takes as many rows as the threads can spare. */
size_t votes_grain(const tree_votes *job)
{
    size_t fewest = data_is_sparse(job->input) ? SET_ROWS : 1;
    return max_size(max_size(fewest, grain_for(32 * job->trees.trees + job->classes)),
                    min_size(job->input->rows / FEWEST_PIECES, MOST_ROWS_AT_ONCE));
}

static fsp_status score_rows(fsp_run *run, const void *shared, const fsp_data *block,
                             double *scores)
{
    tree_votes votes = *(const tree_votes *)shared;
    size_t classes = votes.classes;
    votes.input = block;
    FSP_TRY(count_votes(run, &votes, 0, block->rows, scores));
    for (size_t row = 0; row < block->rows; row++, scores += classes) {
        double total = 0;
        for (size_t label = 0; label < classes; label++)
            total += scores[label];
        for (size_t label = 0; label < classes; label++)
            scores[label] /= total;
    }
    return run_poll(run);
}

fsp_status trees_apply(fsp_run *run, const stored_trees *trees, leaf_vote vote, const void *user,
                       const fsp_data *input, fsp_data *output)
{
    tree_votes votes = {*trees, vote, user, input, output->features, NULL};
    return map_blocks(run, input, votes_grain(&votes), score_rows, &votes, output);
}
