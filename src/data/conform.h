/* Brings new input into the form of the training data. */
#pragma once

#include "data/data.h"

/* Resizes images, and orders columns by name where both sides have names. Categories keep their
 * own levels. The result is a view or lives in scratch. */
FSP_MUST_USE fsp_status conform_order(fsp_run *run, const fsp_data *input, data_form form,
                                      const char *const *feature_names, fsp_data *result);
/* That, and gives categories the form's levels, with a warning of those that it lacks. */
FSP_MUST_USE fsp_status conform_columns(fsp_run *run, const fsp_data *input, data_form form,
                                        const char *const *feature_names, fsp_data *result);

/* "0" and "1". Data whose first feature name is one of these very pointers came as index:value
 * pairs: its columns are named by their indices, and those that it lacks are zero. */
extern const char *const first_index_names[2];

/* Which index, 0 or 1, stands for the first of the training data's features in pairs whose indices
 * reach from `lowest` to `highest`. Refuses if both could. */
FSP_MUST_USE fsp_status find_first_index(fsp_run *run, const char *const *feature_names,
                                         size_t features, size_t lowest, size_t highest,
                                         size_t *first);

/* For each wanted name, in scratch, its index among `names` or -1. Letter case counts only where
 * it tells names apart. A name that repeats is refused, unless both lists have it equally often and
 * have all their common names in the same order. */
FSP_MUST_USE fsp_status match_names(fsp_run *run, const char *const *wanted, size_t wanted_count,
                                    const char *const *names, size_t count, int32_t **indices);
