#pragma once

#include "data/data.h"

/* A view of the data in which copies share a group, so that no split tests on a copy of a training
 * row. Copies are identical rows that chance does not explain, and images that were encoded anew.
 * `copies` counts the rows that repeat an earlier one. */
FSP_MUST_USE fsp_status group_duplicates(fsp_run *run, const fsp_data *data, fsp_data *grouped,
                                         size_t *copies);

/* For each row, in scratch, the first row that is identical to it, which may be itself. */
FSP_MUST_USE fsp_status find_originals(fsp_run *run, const fsp_data *data, size_t **originals);

/* How many rows of `other`, which has the same columns, are copies of rows of `source`. Their forms
 * may differ. */
FSP_MUST_USE fsp_status count_copied_rows(fsp_run *run, const fsp_data *source,
                                          const fsp_data *other, size_t *copies);
