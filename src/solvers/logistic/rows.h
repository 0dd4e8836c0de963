/* Products with the centred training rows X. The other factor has a column per margin. */
#pragma once

#include "data/moments.h"
#include "data/products.h"
#include "linalg/floats.h"

typedef struct training_rows {
    const fsp_data *data;
    double *mean;
    centred_data centred; /* of the data, or of a copy that is centred already */
    float_matrix floats;  /* the copy, if it is in floats */
} training_rows;

/* In scratch. Products may be in single precision if X's squares sum to less than `float_limit`. */
FSP_MUST_USE fsp_status rows_of(fsp_run *run, const fsp_data *data, size_t margins,
                                double float_limit, training_rows *rows);

/* result = X weights */
FSP_MUST_USE fsp_status rows_times(fsp_run *run, const training_rows *rows, matrix weights,
                                   matrix result);
/* result = X' factors */
FSP_MUST_USE fsp_status rows_combine(fsp_run *run, const training_rows *rows, matrix factors,
                                     matrix result);
/* Of X's columns, with each row weighted by its entry of a diagonal D. */
FSP_MUST_USE fsp_status rows_moments(fsp_run *run, const training_rows *rows,
                                     const double *diagonal, column_moments *moments);
/* The lower triangle of [X 1]' D [X 1], or for very many rows an estimate from a sample. */
FSP_MUST_USE fsp_status rows_scatter(fsp_run *run, const training_rows *rows,
                                     const double *diagonal, matrix result);
