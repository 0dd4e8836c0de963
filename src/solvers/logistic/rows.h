/* Products with the centred training rows X, which are held sparsely if that pays. The other factor
 * has a column per margin. Results are in scratch. */
#pragma once

#include "data/data.h"
#include "kernels/vector.h"
#include "linalg/floats.h"
#include "linalg/linalg.h"

/* Entries are differences from their column's usual value, so that word counts stay sparse after
 * they have been standardised. */
typedef struct sparse_rows {
    size_t *begins, *ends;
    uint32_t *columns;
    double *values; /* NULL if the data is not sparse */
    double *mean;   /* of the differences */
    size_t count;
} sparse_rows;

typedef struct centred_rows {
    const fsp_data *data;
    double *mean;
    sparse_rows sparse;
    matrix held;          /* without values, dense rows are centred anew for each product */
    float_matrix rounded; /* if it has values, products use it */
} centred_rows;

/* Leaves rows->sparse without values if too many differ from the usual ones. */
FSP_MUST_USE fsp_status rows_try_sparse(fsp_run *run, const fsp_data *data, centred_rows *rows);
/* Products with several columns are in single precision if the sum of X's squares is less than
 * `float_limit`. */
FSP_MUST_USE fsp_status rows_dense(fsp_run *run, const fsp_data *data, double float_limit,
                                   centred_rows *rows);

/* In scratch. */
FSP_MUST_USE fsp_status rounded_copy(fsp_run *run, matrix source, float_matrix *result);
/* result = A B + keep result, with the product in single precision. */
FSP_MUST_USE fsp_status rounded_multiply(fsp_run *run, float_matrix a, matrix b, bool keep,
                                         matrix result);

/* result = X weights */
FSP_MUST_USE fsp_status rows_times(fsp_run *run, const centred_rows *rows, matrix weights,
                                   matrix result);
/* result = X' factors */
FSP_MUST_USE fsp_status rows_combine(fsp_run *run, const centred_rows *rows, matrix factors,
                                     matrix result);
/* The diagonal of X' D X, for a diagonal D. */
FSP_MUST_USE fsp_status rows_squares(fsp_run *run, const centred_rows *rows, const double *diagonal,
                                     double *result);
/* The lower triangle of [X 1]' D [X 1], for dense rows. */
FSP_MUST_USE fsp_status rows_scatter(fsp_run *run, const centred_rows *rows, const double *diagonal,
                                     matrix result);
