/* One CART tree. A class scores its share of the training weight in the leaf.
 *
 * Every threshold of every feature is tried, by Gini impurity. Sample weights count in the
 * impurity, while `min_split` and `min_leaf` count samples. `prune` is scikit-learn's ccp_alpha.
 * Ties never depend on the threads, and sparse data gives the same tree as its dense form.
 *
 * Time is O(n d depth). Memory is 8 bytes a value (12 in boosting), or 28 a stored value of
 * sparse data. Sample weights add 8. */
#include "methods/classify/trees/importances.h"
#include "methods/classify/trees/shares.h"

static const param entries[] = {
    {PARAM(tree_limits, min_split, PARAM_COUNT), .default_text = "2", .min = 2,
     .help = "Fewest samples in a node that is split"},
    TREE_PARAMS,
    {0},
};

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    tree_grower grower;
    tree_workspace *workspace;
    grown_tree tree;
    double *sums;
    class_share *shares;
    FSP_TRY(grower_make(run, train, FOR_ONE_TREE, &grower));
    FSP_TRY(tree_workspace_make(run, &grower, &workspace));
    FSP_TRY(grow_tree(run, workspace, *(const tree_limits *)params, run->seed, &tree));
    TRY_SCRATCH_ZEROS(run, sums, train->classes);
    TRY_SCRATCH(run, shares, train->rows);
    list_shares(&grower, &tree, sums, shares);
    FSP_TRY(shares_store(run, &tree, &shares, 1, state));
    return importances_store(run, &tree, NULL, 1, state);
}

const fsp_stage tree_stage = {
    .name = "tree",
    .summary = "Classify by a decision tree (CART with Gini splits)",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .params = &(const param_table){sizeof(tree_limits), entries},
    .fit = fit,
    .validate = shares_validate,
    .apply = shares_apply,
};
