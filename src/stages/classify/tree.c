/* One CART tree. A class scores its share of the training weight in the leaf. Only the classes that
 * a leaf has are stored: node i owns the entries from share_starts[i] to share_starts[i + 1]. */
#include "stages/classify/trees/forest.h"

#include <string.h>

static const param_table parameters = {
    sizeof(tree_limits),
    (const param[]){
        {PARAM(tree_limits, min_split, PARAM_COUNT), .default_text = "2", .min = 2,
         .help = "Fewest samples in a node that is split"},
        TREE_PARAMS,
        {0},
    },
};

/* Lists the leaf's classes and their shares, and returns how many. `sums` is zero before and after.
 */
static size_t list_shares(const tree_grower *grower, const grown_tree *tree, const tree_node *leaf,
                          double *sums, int32_t *labels, double *shares)
{
    size_t count = 0;
    for (size_t i = leaf->span.begin; i < leaf->span.end; i++)
        sums[grower->data->labels[tree->rows[i]]] += grower->weights[tree->rows[i]];
    for (size_t i = leaf->span.begin; i < leaf->span.end; i++) {
        int32_t label = grower->data->labels[tree->rows[i]];
        labels[count] = label;
        shares[count] = sums[label] / leaf->weight;
        count += shares[count] > 0;
        sums[label] = 0;
    }
    return count;
}

static fsp_status store_shares(fsp_run *run, const tree_grower *grower, const grown_tree *tree,
                               fsp_state *state)
{
    double *sums, *shares, *stored_shares;
    int32_t *starts, *labels, *stored_labels;
    TRY_SCRATCH_ZEROS(run, sums, grower->data->classes);
    TRY_SCRATCH(run, shares, grower->data->rows);
    TRY_SCRATCH(run, labels, grower->data->rows);
    FSP_TRY(state_add_integers(run, state, "share_starts", tree->count + 1, &starts));
    size_t count = 0;
    for (size_t i = 0; i < tree->count; i++) {
        starts[i] = (int32_t)count;
        if (tree->nodes[i].feature == TREE_LEAF)
            count +=
                list_shares(grower, tree, &tree->nodes[i], sums, labels + count, shares + count);
    }
    starts[tree->count] = (int32_t)count;
    FSP_TRY(state_add_integers(run, state, "share_labels", count, &stored_labels));
    FSP_TRY(state_add_reals(run, state, "shares", count, &stored_shares));
    memcpy(stored_labels, labels, count * sizeof *labels);
    memcpy(stored_shares, shares, count * sizeof *shares);
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    tree_grower grower;
    grown_tree tree;
    FSP_TRY(grower_make(run, train, false, &grower));
    FSP_TRY(grow_tree(run, &grower, *(const tree_limits *)params, run->seed, &tree));
    FSP_TRY(forest_store(run, &tree, 1, state));
    return store_shares(run, &grower, &tree, state);
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(forest_validate(run, state));
    forest tree = forest_of(state);
    const state_array *labels;
    FSP_TRY(state_expect_indices(run, state, "share_labels", ANY_SIZE, state->classes, &labels));
    FSP_TRY(forest_expect_votes(run, state, "shares", labels->rows));
    FSP_TRY(
        state_expect_indices(run, state, "share_starts", tree.nodes + 1, labels->rows + 1, NULL));
    const int32_t *starts = state_values(state, "share_starts");
    for (size_t i = 0; i < tree.nodes; i++)
        if (tree.features[i] == TREE_LEAF && starts[i] >= starts[i + 1])
            return run_fail(run, FSP_ERROR_DATA, "leaf %zu has no class", i);
    return FSP_OK;
}

typedef struct leaf_shares {
    const int32_t *starts, *labels;
    const double *shares;
} leaf_shares;

static void vote_by_share(const void *user, size_t tree, size_t leaf, double *scores)
{
    (void)tree;
    const leaf_shares *leaves = user;
    for (int32_t i = leaves->starts[leaf]; i < leaves->starts[leaf + 1]; i++)
        scores[leaves->labels[i]] += leaves->shares[i];
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    forest tree = forest_of(state);
    leaf_shares leaves = {state_values(state, "share_starts"), state_values(state, "share_labels"),
                          state_values(state, "shares")};
    return forest_apply(run, &tree, vote_by_share, &leaves, input, output);
}

const fsp_stage tree_stage = {
    .name = "tree",
    .summary = "Classify by a decision tree (CART with Gini splits)",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes_weights = true,
    .params = &parameters,
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
