/* The nearest rows and classes among those that one probe has been compared with so far. */
#pragma once

#include "neighbours/neighbours.h"

enum { ANY_CLASS = -1 };

typedef struct shortlist {
    const neighbour_query *query;
    /* Distances are still squared. The rows are a heap with the furthest on top. */
    neighbourhood nearest;
} shortlist;

/* Empty, in scratch. */
FSP_MUST_USE fsp_status shortlist_new(fsp_run *run, const neighbour_query *query, shortlist *list);
/* Rows may come in any order, each at most once. */
void shortlist_offer(shortlist *list, size_t row, double squared_distance);
/* Takes in a list that was offered other rows. */
void shortlist_merge(shortlist *list, const shortlist *other);
/* The squared distance beyond which a row of this class would change nothing. It may be infinite.
 */
double shortlist_radius(const shortlist *list, int32_t label);
/* Hands the result to the query's caller and empties the list. */
void shortlist_deliver(shortlist *list, size_t probe);
