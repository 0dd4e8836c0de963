#include "methods/classify/trees/shares.h"

/* Lists the leaf's classes and their shares, and returns how many. */
static uint32_t list_leaf(const tree_grower *grower, const grown_tree *tree, const tree_node *leaf,
                          double *sums, class_share *shares)
{
    uint32_t count = 0;
    for (size_t i = leaf->span.begin; i < leaf->span.end; i++)
        sums[grower->data->labels[tree->rows[i]]] += grower->weights[tree->rows[i]];
    for (size_t i = leaf->span.begin; i < leaf->span.end; i++) {
        int32_t label = grower->data->labels[tree->rows[i]];
        shares[count] = (class_share){label, sums[label] / leaf->weight};
        count += shares[count].share > 0;
        sums[label] = 0;
    }
    return count;
}

size_t list_shares(const tree_grower *grower, grown_tree *tree, double *sums, class_share *shares)
{
    uint32_t count = 0;
    for (tree_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        uint32_t first = count;
        if (node->feature == TREE_LEAF)
            count += list_leaf(grower, tree, node, sums, shares + count);
        node->span = (row_span){first, count};
    }
    tree->rows = NULL;
    return count;
}

fsp_status shares_store(fsp_run *run, const grown_tree *trees, class_share *const *lists,
                        size_t count, fsp_state *state)
{
    FSP_TRY(trees_store(run, trees, count, state));
    size_t total = 0;
    for (size_t t = 0; t < count; t++)
        total += trees[t].nodes[trees[t].count - 1].span.end;
    if (total > INT32_MAX)
        return run_fail(run, FSP_ERROR_DATA, "the leaves hold too many classes; grow fewer trees");
    int32_t *starts, *labels, at = 0;
    double *shares;
    FSP_TRY(state_add_integers(run, state, "share_starts", trees_of(state).nodes + 1, &starts));
    FSP_TRY(state_add_integers(run, state, "share_labels", total, &labels));
    FSP_TRY(state_add_reals(run, state, "shares", total, &shares));
    for (size_t t = 0; t < count; t++) {
        for (size_t i = 0; i < trees[t].count; i++) {
            *starts++ = at;
            for (size_t k = trees[t].nodes[i].span.begin; k < trees[t].nodes[i].span.end; k++) {
                labels[at] = lists[t][k].label;
                shares[at++] = lists[t][k].share;
            }
        }
    }
    *starts = at;
    return FSP_OK;
}

fsp_status shares_validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(trees_validate(run, state));
    stored_trees tree = trees_of(state);
    const state_array *labels;
    FSP_TRY(state_expect_indices(run, state, "share_labels", ANY_SIZE, state->classes, &labels));
    FSP_TRY(trees_expect_votes(run, state, "shares", labels->rows));
    FSP_TRY(
        state_expect_indices(run, state, "share_starts", tree.nodes + 1, labels->rows + 1, NULL));
    const int32_t *starts = state_values(state, "share_starts");
    for (size_t i = 0; i < tree.nodes; i++)
        if (tree.features[i] == TREE_LEAF && starts[i] >= starts[i + 1])
            return run_fail(run, FSP_ERROR_DATA, "leaf %zu has no class", i);
    return FSP_OK;
}

leaf_shares shares_of(const fsp_state *state)
{
    return (leaf_shares){state_values(state, "share_starts"), state_values(state, "share_labels"),
                         state_values(state, "shares")};
}

void vote_by_share(const void *user, size_t tree, size_t leaf, double *scores)
{
    (void)tree;
    const leaf_shares *leaves = user;
    for (int32_t i = leaves->starts[leaf]; i < leaves->starts[leaf + 1]; i++)
        scores[leaves->labels[i]] += leaves->shares[i];
}

fsp_status shares_apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    stored_trees tree = trees_of(state);
    leaf_shares leaves = shares_of(state);
    return trees_apply(run, &tree, vote_by_share, &leaves, input, output);
}
