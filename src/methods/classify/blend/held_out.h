/* What a stage's members say of training rows that they were not fitted to.
 *
 * The folds are stratified. Of more than 100,000 rows a sample is used, and no fold is added
 * once 15,000 rows have been held out. */
#pragma once

#include "pipeline/interface/state.h"

typedef struct held_out {
    size_t rows, classes; /* no rows if nothing could be held out */
    int32_t *labels;
    double *weights; /* their mean is 1 */
    double *scores;  /* members x rows x classes */
} held_out;

static inline double *held_out_scores(const held_out *rows, size_t member)
{
    return rows->scores + member * rows->rows * rows->classes;
}

/* Cross-validates every member on the same stratified folds, with groups kept whole. Large data is
 * sampled, and only some of its folds are scored. In scratch. */
FSP_MUST_USE fsp_status hold_out(fsp_run *run, const stage_members *members, const fsp_data *train,
                                 size_t folds, held_out *result);
