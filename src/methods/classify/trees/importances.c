#include "methods/classify/trees/importances.h"

#include <string.h>

/* What is within rounding of nothing counts as nothing. */
static double impurity_removed(const grown_tree *tree, const tree_node *node)
{
    if (node->feature == TREE_LEAF)
        return 0;
    const tree_node *children = &tree->nodes[node->left];
    double removed = node->impurity - children[0].impurity - children[1].impurity;
    return removed > 1e-12 * node->weight ? removed : 0;
}

fsp_status importances_store(fsp_run *run, const grown_tree *trees, const double *votes,
                             size_t count, fsp_state *state)
{
    double *importances, useful_votes = 0;
    FSP_TRY(state_add_reals(run, state, "importances", state->input.features, &importances));
    memset(importances, 0, state->input.features * sizeof *importances);
    for (const grown_tree *tree = trees; tree < trees + count; tree++) {
        double total = 0, vote = votes ? votes[tree - trees] : 1;
        for (size_t i = 0; i < tree->count; i++)
            total += impurity_removed(tree, &tree->nodes[i]);
        useful_votes += total > 0 ? vote : 0;
        for (size_t i = 0; total > 0 && i < tree->count; i++)
            if (tree->nodes[i].feature != TREE_LEAF)
                importances[tree->nodes[i].feature] +=
                    vote * impurity_removed(tree, &tree->nodes[i]) / total;
    }
    for (size_t j = 0; useful_votes > 0 && j < state->input.features; j++)
        importances[j] /= useful_votes;
    return FSP_OK;
}
