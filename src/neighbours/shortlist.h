/* The nearest rows and classes among those that one probe has been compared with so far. */
#pragma once

#include "neighbours/neighbours.h"

typedef struct shortlist {
    const neighbour_query *query;
    /* Distances are still squared. The rows are a heap with the furthest on top. */
    neighbourhood nearest;
} shortlist;

/* Empty, in scratch. */
FSP_MUST_USE fsp_status shortlist_new(fsp_run *run, const neighbour_query *query, shortlist *list);
/* Rows may come in any order, each at most once. */
void shortlist_offer(shortlist *list, size_t row, double squared_distance);
/* Hands the result to the query's caller and empties the list. */
void shortlist_deliver(shortlist *list, size_t probe);
