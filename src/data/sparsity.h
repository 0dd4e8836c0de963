/* Finds out whether dense values are sparse in effect, as word counts are even when standardised.
 */
#pragma once

#include "data/data.h"
#include "linalg/sparse.h"

/* In scratch, or with 0 rows if BLAS would be faster on the values themselves. No usual value is
 * larger in size than `largest`, so that outlying rows cannot cost the others their digits. */
FSP_MUST_USE fsp_status sparse_matrix_of(fsp_run *run, const fsp_data *data, double largest,
                                         sparse_matrix *result);
