/* From a label per row to classes. */
#pragma once

#include "data/data.h"
#include "io/tables/levels.h"

/* Gives the data its labels and classes. Numbers come first, by value; words follow in natural
 * order (s2 before s10). Where all labels are numbers, equal ones are one class however they are
 * written. `exact` is the option exact_labels: nothing is merged, or refused as a slip. */
FSP_MUST_USE fsp_status labels_assign(fsp_run *run, const char *const *texts, bool exact,
                                      fsp_data *data);
/* The same, where the texts' levels are known. */
FSP_MUST_USE fsp_status labels_from_levels(fsp_run *run, const char *const *texts,
                                           const levels *found, bool exact, fsp_data *data);
/* Gives the data its groups, numbered by the same rules. */
FSP_MUST_USE fsp_status groups_assign(fsp_run *run, const char *const *texts, bool exact,
                                      fsp_data *data);

/* strcmp for qsort and bsearch on strings. */
int compare_strings(const void *left, const void *right);

/* Refuses text that is not UTF-8; `what` and `number` say where it stands. */
FSP_MUST_USE fsp_status check_encoding(fsp_run *run, const char *text, const char *what,
                                       size_t number);

/* Refuses two levels of a category that differ only in letter case or a full stop, as it does two
 * such labels. `column` is for the message. */
FSP_MUST_USE fsp_status levels_check_spelling(fsp_run *run, const char *column,
                                              fsp_levels category);
