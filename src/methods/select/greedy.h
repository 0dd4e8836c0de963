/* Forward selection by information. The first pick has the most information about the class; each
 * later one has the best score against the picks before it. */
#pragma once

#include "methods/select/ties.h"

/* The entropies of a candidate X, an earlier pick S and the class Y, on entropy.h's scale. */
typedef struct entropies {
    int64_t x, s, y, xs, xy, sy, xsy;
} entropies;

/* How a candidate's terms, one for each earlier pick, make its score. */
typedef enum score_rule {
    SUM_OF_TERMS,
    LEAST_TERM,
    LEAST_OF_RELEVANCE_AND_TERMS, /* the relevance is I(X;Y) */
    RELEVANCE_LESS_SUM,
    RELEVANCE_LESS_MEAN
} score_rule;

typedef struct criterion {
    double (*term)(const entropies *h); /* NULL to rank by relevance alone */
    score_rule rule;
    bool is_ratio;      /* the term has no unit */
    bool ignores_class; /* the term does not read xsy, which saves counting it */
} criterion;

/* The picks among the columns of `codes` for the k places of the tie breaker, in scratch, with
 * scores in nats. Constant columns come last. O(k n d) time; for sparse
 * codes, see sparse_cells.h. */
FSP_MUST_USE fsp_status select_greedily(fsp_run *run, const criterion *method,
                                        const fsp_data *codes, tie_breaker *ties, ranked **picks);
