/* The largest eigenvalues of a positive semi-definite matrix, and their vectors. */
#pragma once

#include "linalg/linalg.h"

/* At least `count` pairs, and enough for their eigenvalues to add up to `sum`. */
typedef struct eigen_request {
    size_t count;
    double sum;
} eigen_request;

/* Largest first, a vector per row, in scratch. */
typedef struct eigenpairs {
    double *values;
    matrix vectors;
} eigenpairs;

/* How many of the falling `values` meet the request; all of them if none do. */
size_t eigen_request_count(eigen_request request, const double *values, size_t available);

/* Destroys the matrix. */
FSP_MUST_USE fsp_status leading_eigen(fsp_run *run, matrix a, eigen_request request,
                                      eigenpairs *pairs);
