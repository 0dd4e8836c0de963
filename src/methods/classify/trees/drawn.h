/* The best split of each node among a few features that it draws, at the cost of those alone. */
#pragma once

#include "methods/classify/trees/splits.h"

typedef struct drawn_search drawn_search;

/* In scratch. */
FSP_MUST_USE fsp_status drawn_search_make(fsp_run *run, const tree_level *level,
                                          drawn_search **made);
/* Starts a tree, whose nodes draw `tried` features each, and more until one of them varies. */
void drawn_search_begin(drawn_search *search, size_t tried, uint64_t seed);
/* Sets each node's `best`. */
FSP_MUST_USE fsp_status find_drawn_splits(fsp_run *run, drawn_search *search, tree_level *level);
