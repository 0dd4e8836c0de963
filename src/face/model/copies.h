/* One photo under two names would get either of them by chance. */
#pragma once

#include "pipeline/fit/model.h"

/* Fails if one of `count` samples from `first` on is a copy, perhaps resized or encoded anew, of an
 * earlier one with another label. `names` are theirs, or NULL. A table's rows are not compared. */
FSP_MUST_USE fsp_status copies_refuse(fsp_run *run, const fsp_model *model, size_t first,
                                      size_t count, const char *const *names);
