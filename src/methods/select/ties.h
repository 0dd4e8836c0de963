/* What selectors do with equal scores, so that the order of the columns does not matter. The higher
 * Fisher score wins, then the larger between-class variance, then a hash of the values. Of
 * identical columns the first by name wins, or else by index. A feature is looked at only once it
 * ties. */
#pragma once

#include "pipeline/interface/selection.h"

typedef struct tie_key tie_key;

typedef struct tie_breaker {
    const fsp_data *data;
    tie_key *keys;       /* by feature */
    size_t *tied_before; /* by rank: how many features tied for that place or an earlier one */
    size_t ranks, tied, fetches;
} tie_breaker;

/* In scratch, for as many places as any of the selectors keeps. Borrows the data. */
FSP_MUST_USE fsp_status tie_breaker_for(fsp_run *run, const fsp_data *data,
                                        const stage_candidate *candidates, size_t count,
                                        tie_breaker *ties);

/* Settles the places from `first` to before `end` of a ranking of all the features. Places are
 * settled in rising order, by this function or the next. */
FSP_MUST_USE fsp_status ties_settle_ranking(fsp_run *run, tie_breaker *ties, ranked *ranking,
                                            size_t first, size_t end);
/* Which of the listed features, one or more with equal scores, gets the place `rank`. */
FSP_MUST_USE fsp_status ties_settle_place(fsp_run *run, tie_breaker *ties, size_t rank,
                                          const int32_t *features, size_t count, size_t *winner);

/* All the features in the order in which they would win a tie, in scratch. */
FSP_MUST_USE fsp_status ties_order_features(fsp_run *run, const fsp_data *data, int32_t **features);
/* A copy of the listed features, in scratch. */
FSP_MUST_USE fsp_status take_features(fsp_run *run, const fsp_data *data, const int32_t *features,
                                      size_t count, fsp_data *part);

/* selection_keep, and the diagnostic "tied" for each candidate that a tie concerns. */
FSP_MUST_USE fsp_status ties_keep(fsp_run *run, const tie_breaker *ties,
                                  const stage_candidate *candidates, size_t count,
                                  const ranked *ranking);
