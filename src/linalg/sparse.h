/* Rows that differ from one usual row in few places, as counts do even when they are centred and
 * scaled. With a = usual + excess, a.b = usual.b + excess.b, and the second sum is short. */
#pragma once

#include "linalg/linalg.h"

typedef struct sparse_entry {
    size_t column;
    double excess;
} sparse_entry;

typedef struct sparse_matrix {
    size_t rows;
    double *usual;
    size_t *starts; /* of each row's entries, and then their number */
    sparse_entry *entries;
} sparse_matrix;

/* result += E B and result += E' B, where E is the excess of A's rows from `first` on. */
void sparse_add_times(const sparse_matrix *a, size_t first, matrix b, matrix result);
void sparse_add_combination(const sparse_matrix *a, size_t first, matrix b, matrix result);

/* result = A B' */
FSP_MUST_USE fsp_status sparse_multiply(fsp_run *run, const sparse_matrix *a, matrix b,
                                        matrix result);
/* result = A A', given A in both forms. */
FSP_MUST_USE fsp_status sparse_gram(fsp_run *run, const sparse_matrix *a, matrix dense,
                                    matrix result);
