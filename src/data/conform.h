/* Brings new input into the form of the training data. */
#pragma once

#include "data/data.h"

/* Resizes images, and orders columns by name where both sides have names. The result is a view or
 * lives in scratch. */
FSP_MUST_USE fsp_status conform_columns(fsp_run *run, const fsp_data *input, data_form form,
                                        const char *const *feature_names, fsp_data *result);

/* For each wanted name, in scratch, its index among `names` or -1. A name that repeats is matched
 * in order of appearance, and letter case counts only where it tells names apart. */
FSP_MUST_USE fsp_status match_names(fsp_run *run, const char *const *wanted, size_t wanted_count,
                                    const char *const *names, size_t count, int32_t **indices);
