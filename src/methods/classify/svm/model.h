/* A fitted machine. A row x is first made (x - "mean") / unit. The state also holds
 *   "settings"  the values of svm_setting;
 *   "classes"   the classes that had rows, which the arrays below count from 0;
 *   "biases"    one for each pair of them: (0,1), (0,2), ..., (1,2), ...;
 * and either "weights", a row for each pair, or
 *   "vectors"   the support vectors, class by class, and their squared "norms";
 *   "starts"    where each class's vectors begin, and then their number;
 *   "duals"     each vector's multiplier against each other class. */
#pragma once

#include "pipeline/interface/stage.h"

enum svm_setting { SVM_UNIT, SVM_GAMMA, SVM_SHARPNESS, SVM_SETTINGS };

static inline size_t svm_pairs(size_t classes)
{
    return classes * (classes - 1) / 2;
}

/* The place of `other` among the classes that are not `own`. */
static inline size_t svm_rival(size_t own, size_t other)
{
    return other - (other > own);
}

FSP_MUST_USE fsp_status svm_validate(fsp_run *run, const void *params, fsp_state *state);
FSP_MUST_USE fsp_status svm_apply(fsp_run *run, const void *params, const fsp_state *state,
                                  const fsp_data *input, fsp_data *output);
FSP_MUST_USE fsp_status svm_coefficients(fsp_run *run, const fsp_state *state,
                                         linear_function *result);
