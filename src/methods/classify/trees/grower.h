/* CART, for every stage that learns trees. */
#pragma once

#include "methods/classify/trees/splits.h"
#include "pipeline/interface/params.h"

/* The first member of any tree learner's parameters. Sizes count rows whose weight is not 0. */
typedef struct tree_limits {
    size_t min_split, min_leaf;
    size_t max_depth; /* 0 for none */
    double prune;
    size_t features; /* that a node draws, if the grower is for that */
} tree_limits;

/* The entries for all but min_split, whose default is the learner's own. */
/* clang-format off */
#define TREE_PARAMS \
    {PARAM(tree_limits, min_leaf, PARAM_COUNT), .default_text = "1", .min = 1, \
     .help = "Fewest samples in a leaf"}, \
    {PARAM(tree_limits, max_depth, PARAM_COUNT), .min = 1, \
     .help = "Most splits on the way to a leaf; no limit if not given"}, \
    {PARAM(tree_limits, prune, PARAM_REAL), .default_text = "0", \
     .help = "Cost of a leaf in cost-complexity pruning, in Gini impurity"}
/* clang-format on */

enum { TREE_LEAF = -1 };

typedef struct tree_node {
    int32_t feature; /* or TREE_LEAF */
    int32_t left;    /* for values up to the threshold; the right child is the next node */
    int32_t label;   /* the first heaviest class */
    row_span span;   /* of the tree's rows */
    double threshold;
    double weight, impurity; /* the latter is the weight times the Gini index */
} tree_node;

/* The root is node 0, and children come after their parent. */
typedef struct grown_tree {
    tree_node *nodes;
    size_t count, depth;
    uint32_t *rows;
} grown_tree;

/* With the bytes that each takes for a value; where the first two can use codes, it is 9. A value
 * that sparse data stores takes 28 at most. */
typedef enum grower_use {
    FOR_ONE_TREE,      /* 8 */
    FOR_TREES_IN_TURN, /* 12 */
    FOR_DRAWN_FEATURES /* 8 or 9; trees may grow side by side */
} grower_use;

typedef struct tree_grower {
    const fsp_data *data;
    grower_use use;
    feature_ranks ranked;
    feature_codes coded;
    uint8_t *coarse;
    uint32_t *lists;
    /* The data's, scaled so that the largest is near 1. The caller may alter or replace them. */
    double *weights;
} tree_grower;

/* The workspace in which one tree after another grows. */
typedef struct tree_workspace tree_workspace;

/* Both in scratch. */
FSP_MUST_USE fsp_status grower_make(fsp_run *run, const fsp_data *data, grower_use use,
                                    tree_grower *grower);
FSP_MUST_USE fsp_status tree_workspace_make(fsp_run *run, const tree_grower *grower,
                                            tree_workspace **made);

/* The tree lasts until the next. O(features tried x rows x depth) time, where in sparse data only
 * the stored values of those features count. The seed draws features and settles ties. */
FSP_MUST_USE fsp_status grow_tree(fsp_run *run, tree_workspace *job, tree_limits limits,
                                  uint64_t seed, grown_tree *tree);
