/* Chooses among each spec's candidates by stratified cross-validation of the data it is given. */
#pragma once

#include "metrics/metrics.h"
#include "pipeline/parse/spec.h"

enum { DEFAULT_INNER_FOLDS = 5 };

bool class_weight_is_balanced(const fsp_search_options *options);

/* How a candidate did over the folds. */
typedef struct candidate_score {
    estimate score, accuracy; /* the first is by the search's metric */
    double dimension;         /* the mean size of the classifier's input */
} candidate_score;

typedef struct search_result {
    size_t chosen;                     /* as fsp_search_options describes */
    const candidate_score *candidates; /* in scratch; NULL if nothing was compared */
    double seconds; /* the time of the whole search, for the specs that needed it */
} search_result;

/* All specs share the folds and their common work. Takes the part of the progress scope that the
 * search is likely to be of a search followed by one fit. */
FSP_MUST_USE fsp_status search_candidates(fsp_run *run, const fsp_spec *const *specs, size_t count,
                                          const fsp_data *data, const fsp_search_options *options,
                                          search_result *results);
