/* Sparse matrices as MATLAB, SciPy and AnnData store them: as lists of indices and of values. */
#pragma once

#include "data/data.h"
#include "io/tables/arrays/numbers.h"

/* A line is a row or a column, whichever the matrix is stored by. */
typedef struct compressed_matrix {
    numbers values;
    numbers indices;  /* of each value, along its line */
    numbers lines;    /* where each line starts, and the last ends */
    bool coordinates; /* instead, `lines` has each value's line */
    bool lines_are_samples;
} compressed_matrix;

/* For data whose sizes are set. It needs only the lists' counts, so it can come before they are
 * unpacked. */
FSP_MUST_USE fsp_status compressed_check(fsp_run *run, const compressed_matrix *matrix,
                                         const fsp_data *data);
/* Checks likewise, and gives the data its values. */
FSP_MUST_USE fsp_status compressed_take(fsp_run *run, const compressed_matrix *matrix,
                                        fsp_data *data);
