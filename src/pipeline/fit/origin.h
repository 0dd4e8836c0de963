/* Traces a column inside a model back to the input feature or the stage that it came from. */
#pragma once

#include "pipeline/fit/model.h"

typedef struct column_origin {
    const fsp_stage *maker; /* the last stage that mixed columns, or NULL for an input feature */
    size_t column;          /* among that stage's outputs, or the inputs */
} column_origin;

/* Of a column of the data after the first `links` links. */
column_origin origin_of(const chain *fitted, size_t links, size_t column);

/* An input feature's index as the user's file has it. */
size_t origin_index(const fsp_model *model, column_origin origin);
/* The feature's own name, or one such as "x3y7" for a pixel, "f12" or "pca1". NULL without memory.
 */
const char *origin_name(fsp_run *run, arena *owner, const fsp_model *model, column_origin origin);
/* Of the data after the first `links` links. */
data_form form_after(const fsp_model *model, size_t links);
/* The names of all columns after the first `links` links. */
FSP_MUST_USE fsp_status output_names(fsp_run *run, arena *owner, const fsp_model *model,
                                     size_t links, const char *const **names);

/* The last link that ranks its inputs, as selectors and sparse projections do. */
FSP_MUST_USE fsp_status find_ranking_link(fsp_run *run, const chain *fitted, size_t *link);
/* The input columns that it ranks, in scratch. Refuses columns that an earlier stage made. */
FSP_MUST_USE fsp_status selected_inputs(fsp_run *run, const fsp_model *model, int32_t **columns,
                                        size_t *count);
