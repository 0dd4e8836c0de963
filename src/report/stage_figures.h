/* Figures of one stage of a model. They go by its arrays and its role, so a new stage gets them
 * too, and they draw nothing where they do not apply. */
#pragma once

#include "linalg/linalg.h"
#include "pipeline/fit/model.h"
#include "report/picture.h"

typedef struct stage_view {
    const fsp_model *model;
    const fsp_data *train; /* in the form of the model's input, or NULL */
    const char *name;
    const double *mean_image; /* of the model's input, or NULL */
    size_t position;
    const chain_link *link;
} stage_view;

/* NULL unless the state has reals of this name and shape. A vector has one column. */
const double *reals_named(const fsp_state *state, const char *name, size_t rows, size_t columns);
/* A row for each output; no values unless the stage is a linear projection. */
matrix linear_weights(const fsp_state *state);
/* Undoes a stage's scaling of each column about its mean, if it has one. */
void undo_scaling(const fsp_state *state, double *row);

/* Rewrites weights on the inputs of the link at `position` as weights on the inputs of the earliest
 * link that they can be traced to, which `position` becomes. In scratch. */
FSP_MUST_USE fsp_status trace_weights(fsp_run *run, const chain *fitted, size_t *position,
                                      matrix *weights);

FSP_MUST_USE fsp_status variance_figure(fsp_run *run, page *out, const stage_view *view);
FSP_MUST_USE fsp_status directions_figure(fsp_run *run, page *out, const stage_view *view);
FSP_MUST_USE fsp_status rebuilding_figure(fsp_run *run, page *out, const stage_view *view);
FSP_MUST_USE fsp_status selection_figure(fsp_run *run, page *out, const stage_view *view);
FSP_MUST_USE fsp_status member_figure(fsp_run *run, page *out, const stage_view *view);
FSP_MUST_USE fsp_status importance_figure(fsp_run *run, page *out, const stage_view *view);
FSP_MUST_USE fsp_status sparsity_figure(fsp_run *run, page *out, const stage_view *view);
