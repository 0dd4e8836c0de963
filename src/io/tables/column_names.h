/* What the name of a column suggests about its role. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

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
/* Whether a header's first cell, such as "gene", says that names stand below it. */
bool csv_heads_names(const char *corner);
