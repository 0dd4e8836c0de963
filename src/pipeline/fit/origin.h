/* Traces a column inside a model back to the input feature or the stage that it came from. */
#pragma once

#include "base/sort.h"
#include "pipeline/fit/model.h"

typedef struct column_origin {
    const fsp_stage *maker; /* the last stage that mixed columns, or NULL for an input feature */
    size_t column;          /* among that stage's outputs, or the inputs */
    const char *level;      /* if the column stands for one level of a category */
} column_origin;

/* Of a column of the data after the first `links` links, with its categories as one-hot columns. */
column_origin origin_of(const fsp_model *model, size_t links, size_t column);

typedef struct traced_feature {
    column_origin origin;
    double score;
} traced_feature;

typedef struct feature_list {
    traced_feature *features;
    size_t count;
} feature_list;

/* Both are in scratch, and have each category once. The first gives what a link ranks, in its
 * order; a category stands where its best level does. The second gives the inputs of a link that
 * have a share above 0, the largest first; a category has the sum of its levels' shares. */
FSP_MUST_USE fsp_status ranked_features(fsp_run *run, const fsp_model *model, size_t link,
                                        feature_list *list);
FSP_MUST_USE fsp_status features_by_share(fsp_run *run, const fsp_model *model, size_t link,
                                          const double *shares, feature_list *list);

/* An input feature's index as the user's file has it. */
size_t origin_index(const fsp_model *model, column_origin origin);
/* The feature's own name, or one such as "x3y7" for a pixel, "f12", "pca1" or "Sex=male". NULL
 * without memory.
 */
const char *origin_name(fsp_run *run, arena *owner, const fsp_model *model, column_origin origin);
/* Of the data after the first `links` links, with its categories as one-hot columns. */
data_form form_after(const fsp_model *model, size_t links);
/* The names of all columns after the first `links` links. */
FSP_MUST_USE fsp_status output_names(fsp_run *run, arena *owner, const fsp_model *model,
                                     size_t links, const char *const **names);

/* The last link that ranks its inputs, as selectors and sparse projections do. */
FSP_MUST_USE fsp_status find_ranking_link(fsp_run *run, const chain *fitted, size_t *link);
/* The input columns that it ranks, in scratch. Refuses columns that an earlier stage made. */
FSP_MUST_USE fsp_status selected_inputs(fsp_run *run, const fsp_model *model, int32_t **columns,
                                        size_t *count);
