/* From a label per row to classes, and what the names in a table say about their columns. */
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
/* Whether the name is in a list that ends with NULL, letter case aside. */
bool name_among(const char *name, const char *const *list);
/* Whether people commonly give this name to their labels. */
bool names_labels(const char *name);
/* Whether it is a name such as id, sample_id or PatientID, or pandas's for a saved index. */
bool names_ids(const char *name);
/* Whether it is patient, donor or the like, or such a word's id or number. */
bool names_subjects(const char *name);
/* Whether an id that repeats has enough different values to be taken for the groups unasked. */
bool makes_groups(size_t distinct, size_t rows, size_t classes);
/* Whether it is notes, comments or the like. */
bool names_remarks(const char *name);
/* Whether a header calls its column of the names of features or samples so. */
bool csv_heads_names(const char *corner);

/* Refuses text that is not UTF-8; `what` and `number` say where it stands. */
FSP_MUST_USE fsp_status check_encoding(fsp_run *run, const char *text, const char *what,
                                       size_t number);

/* Refuses levels of a feature that differ as little as labels may not. `column` is for the message.
 */
FSP_MUST_USE fsp_status levels_check_spelling(fsp_run *run, const char *column,
                                              fsp_levels category);
