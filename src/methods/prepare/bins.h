/* Bins for each column. A column has bins - 1 rising edges, and a value's code is the number of
 * edges that it reaches. Edges that a column does not need are DBL_MAX. */
#pragma once

#include "data/values.h"
#include "linalg/linalg.h"

enum {
    MOST_BINS = 256,
    ROWS_AHEAD = 16 /* a walk down a strip of columns fetches this far ahead */
};

typedef enum bin_strategy { BINS_BY_FREQUENCY, BINS_BY_WIDTH } bin_strategy;

/* Fills `edges`, which has a row per feature. */
FSP_MUST_USE fsp_status find_bin_edges(fsp_run *run, const fsp_data *train, bin_strategy strategy,
                                       matrix edges);
/* Gives `codes` its values, dense or sparse as the input's are. */
FSP_MUST_USE fsp_status find_bin_codes(fsp_run *run, const fsp_data *input, matrix edges,
                                       fsp_data *codes);

/* Equal-frequency codes of the same rows, in scratch. A category's codes are its levels. */
FSP_MUST_USE fsp_status bin_training_data(fsp_run *run, const fsp_data *train, size_t bins,
                                          fsp_data *codes);
