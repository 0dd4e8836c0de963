/* Products with the centred training rows X. The other factor has a column per margin. */
#pragma once

#include "data/sparsity.h"
#include "linalg/floats.h"

/* At most one of the three forms is present. Without any, each product centres the data anew. */
typedef struct centred_rows {
    const fsp_data *data;
    double *mean;
    matrix doubles;
    float_matrix floats;
    sparse_matrix sparse;
    double *mean_excess; /* a sparse row of X is its excess less this */
} centred_rows;

/* In scratch. Leaves rows->sparse with 0 rows, and the rest unusable, if the data is dense. */
FSP_MUST_USE fsp_status rows_try_sparse(fsp_run *run, const fsp_data *data, centred_rows *rows);
/* In scratch. X is held in single precision if the sum of its squares is below `float_limit`. */
FSP_MUST_USE fsp_status rows_dense(fsp_run *run, const fsp_data *data, double float_limit,
                                   centred_rows *rows);

/* result = X weights */
FSP_MUST_USE fsp_status rows_times(fsp_run *run, const centred_rows *rows, matrix weights,
                                   matrix result);
/* result = X' factors */
FSP_MUST_USE fsp_status rows_combine(fsp_run *run, const centred_rows *rows, matrix factors,
                                     matrix result);
/* The diagonal of X' D X, for a diagonal D. */
FSP_MUST_USE fsp_status rows_squares(fsp_run *run, const centred_rows *rows, const double *diagonal,
                                     double *result);
/* The lower triangle of [X 1]' D [X 1]. */
FSP_MUST_USE fsp_status rows_scatter(fsp_run *run, const centred_rows *rows, const double *diagonal,
                                     matrix result);
