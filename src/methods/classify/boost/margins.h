/* The scores of boosted trees: the softmax of each class's offset plus its trees' leaves. */
#pragma once

#include "methods/classify/trees/stored.h"

typedef struct boosted_model {
    stored_trees trees;
    const double *values, *offsets; /* by node, and by class */
} boosted_model;

FSP_MUST_USE fsp_status boosted_scores(fsp_run *run, const boosted_model *model,
                                       const fsp_data *input, fsp_data *output);
