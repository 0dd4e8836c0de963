/* Means and centring. Sums are taken about a row of the data, so that a constant column has
 * exactly its value as mean, and data far from the origin keeps its digits. */
#pragma once

#include "data/data.h"
#include "linalg/linalg.h"

typedef struct column_moments {
    double *means, *squares; /* by column; the squares are summed about the mean */
    double scatter;          /* the sum of all squares */
    double mass;             /* the rows' weight, which is their number if weights do not count */
} column_moments;

/* 1 over the column's standard deviation. It is 0 for a constant column, and for one whose values
 * differ only by rounding, like 0.3 and 0.1 + 0.2. */
double inverse_deviation(const column_moments *moments, size_t column);

/* All in scratch. Only the first counts sample weights. */
FSP_MUST_USE fsp_status weighted_column_moments_of(fsp_run *run, const fsp_data *data,
                                                   column_moments *result);
FSP_MUST_USE fsp_status column_moments_of(fsp_run *run, const fsp_data *data,
                                          column_moments *result);
FSP_MUST_USE fsp_status column_means(fsp_run *run, const fsp_data *data, double **means);
/* How many of each column's values are not 0, in scratch. */
FSP_MUST_USE fsp_status column_nonzeros(fsp_run *run, const fsp_data *data, size_t **counts);
void centre_row(const fsp_data *data, size_t row, const double *means, double *centred);
/* The data less `means`, in scratch. */
FSP_MUST_USE fsp_status centred_matrix(fsp_run *run, const fsp_data *data, const double *means,
                                       matrix *centred);
