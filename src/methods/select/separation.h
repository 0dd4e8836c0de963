/* How far apart each feature keeps the classes. A category's variances are the sums of those of its
 * one-hot columns. */
#pragma once

#include "data/data.h"

typedef struct separation {
    /* The between-class variance over the within-class variance. It is infinite for a feature that
     * varies only between classes, and SCORE_OF_CONSTANT for a constant one. */
    double *ratios;
    double *between;
} separation;

/* In scratch. Sample weights count. */
FSP_MUST_USE fsp_status separation_of(fsp_run *run, const fsp_data *data, separation *result);
