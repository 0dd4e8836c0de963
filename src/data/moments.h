/* Means and centring. Sums are taken about a row of the data, so that a constant column has
 * exactly its value as mean, and data far from the origin keeps its digits. */
#pragma once

#include "data/data.h"
#include "linalg/linalg.h"

/* In scratch. */
FSP_MUST_USE fsp_status column_means(fsp_run *run, const fsp_data *data, double **means);
void centre_row(const fsp_data *data, size_t row, const double *means, double *centred);
/* The data less `means`, in scratch. */
FSP_MUST_USE fsp_status centred_matrix(fsp_run *run, const fsp_data *data, const double *means,
                                       matrix *centred);
