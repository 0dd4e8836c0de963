/* For many rows with few features: a k-d tree, which finds Euclidean neighbours in about
 * logarithmic time. It is plain arrays, so a model can store it. */
#pragma once

#include "neighbours/neighbours.h"

struct box_tree {
    int32_t *order;  /* the rows, leaf by leaf */
    double *boxes;   /* box_tree_boxes(rows) x 2 features: the lower corner, then the upper */
    int32_t *splits; /* for each box, where in the order its second half starts */
    int32_t *labels; /* for each box, the class of all its rows, or MIXED */
};

enum { LEAF_ROWS = 16, MIXED = -1 };

static inline size_t first_half_box(size_t split)
{
    return 2 * (split / (LEAF_ROWS / 2));
}

/* Neither half may be so small that boxes collide or the tree gets deep. */
static inline size_t allowed_split(size_t split, size_t begin, size_t end)
{
    size_t margin = max_size(LEAF_ROWS / 2, (end - begin) / 16);
    return min_size(max_size(split, begin + margin), end - margin);
}

/* Whether a tree beats the screen on data of this shape. */
bool box_tree_pays(const fsp_data *known);
size_t box_tree_boxes(size_t rows);

/* Fills the caller's arrays from labelled rows. Any tree answers any query; one that parts the
 * classes first is quicker at finding classes and slower at finding rows. */
FSP_MUST_USE fsp_status box_tree_build(fsp_run *run, const fsp_data *known, bool classes_first,
                                       box_tree tree);
/* Safe on any arrays of the right size whose order holds only rows. */
FSP_MUST_USE fsp_status box_tree_search(fsp_run *run, const neighbour_query *query);
