/* The best split of every node on one level of a tree. A node owns the same span of positions in
 * each feature's list of rows, and there its rows stay sorted by that feature. Codes need no lists.
 * In sparse data a node owns a span of the stored entries instead, sorted by feature and value. */
#pragma once

#include "methods/classify/trees/codes.h"

typedef struct split {
    double score; /* 0 if there is no split */
    uint64_t margin, tie_key;
    uint32_t feature;
    uint32_t last_left, first_right; /* rows */
    uint32_t left_rank;              /* that of last_left */
} split;

typedef struct open_node {
    size_t index; /* in the tree */
    uint32_t begin, end;
    uint32_t first_slot, classes;
    int64_t weight, squares; /* the sum of the class weights, and of their squares */
    split best;
} open_node;

typedef struct row_span {
    uint32_t begin, end;
} row_span;

typedef struct divided_span {
    row_span span;
    uint32_t middle; /* where the right child begins */
} divided_span;

typedef struct tree_level {
    size_t rows, features, min_leaf;
    uint64_t seed;
    const feature_ranks *ranked;
    feature_codes coded;
    const uint8_t *coarse;   /* see code_coarsely */
    const uint32_t *members; /* the rows of each node, in its span */

    /* Without codes, each parent's span of `source` is divided into the same span of `lists`. */
    const uint32_t *source;
    uint32_t *lists;
    /* Likewise for sparse data. Each piece of the features divides its own entries, and notes for
     * the position at which a node's rows begin or end where its entries do. */
    const ranked_entry *source_entries;
    ranked_entry *entries;
    size_t *entry_bounds; /* pieces x (rows + 1) */
    divided_span *parents;
    size_t parent_count;
    uint8_t *goes_left; /* by row */

    open_node *nodes;
    size_t node_count, slot_count;
    weighted_row *weighted;  /* by row */
    uint32_t *class_weights; /* by slot */
} tree_level;

/* Copies rows, those that go left first, keeping their order, and returns how many those are.
 * `target` may be `source`; `spare` has room for the span. */
uint32_t divide_rows(const uint32_t *source, row_span span, const uint8_t *goes_left,
                     uint32_t *spare, uint32_t *target);

/* A node's rows in rising or falling order of one feature. Those that share the last value may be
 * left out but for one, which any row with that value can stand in for. So may those that go
 * right in any split worth trying. */
typedef struct sorted_rows {
    size_t feature;
    const uint32_t *rows;
    size_t count;
    const uint32_t *ranks; /* by row */
    size_t unsorted;       /* so many of the first rows go left in any split worth trying */
} sorted_rows;

/* Improves `best` if the feature can. The node's `left_weights` must be zero. `record` is a score
 * that some thread has found for the node; it only spares work. */
void scan_rows(const tree_level *level, const open_node *node, sorted_rows sorted,
               int64_t *left_weights, _Atomic double *record, split *best);

/* Working memory of one thread. */
typedef struct scan_room {
    uint32_t *list, *ranks; /* each for one more than all rows */
    int64_t *left_weights;  /* by slot */
} scan_room;

/* As scan_rows, from the entries that a node's rows store of one sparse feature, by rising value.
 * There is at least one. Returns whether the feature varies in the node. */
bool scan_entries(const tree_level *level, const open_node *node, const ranked_entry *entries,
                  size_t count, const scan_room *room, _Atomic double *record, split *best);

/* Gives a level of sparse data the room that find_splits needs, in scratch. */
FSP_MUST_USE fsp_status add_entry_lists(fsp_run *run, tree_level *level);

/* Lists the rows of the level's nodes by slot. `starts` has room for two more than the slots. */
void group_by_slot(const tree_level *level, gini_row *grouped, uint32_t *starts);

/* Sets each node's `best`. Uses scratch. */
FSP_MUST_USE fsp_status find_splits(fsp_run *run, tree_level *level);
