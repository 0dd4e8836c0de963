/* Eigenpairs of dense symmetric matrices, of which the lower triangle is read, and their rank. */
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

/* Refuses a matrix too large for LAPACK, before time is spent on forming it. */
FSP_MUST_USE fsp_status check_decomposable(fsp_run *run, size_t size);
/* Overwrites a symmetric matrix with its eigenvectors, one per row, largest eigenvalue first. */
FSP_MUST_USE fsp_status symmetric_eigen(fsp_run *run, matrix a, double *eigenvalues);
/* Finds all the eigenvalues, and the vectors of the request alone. Destroys the matrix. */
FSP_MUST_USE fsp_status dense_eigen(fsp_run *run, matrix a, eigen_request request,
                                    eigenpairs *pairs);

/* The numerical rank of a positive semi-definite matrix: the steps that a pivoted Cholesky
 * factorisation takes before every pivot is at most `negligible`. */
FSP_MUST_USE fsp_status semidefinite_rank(fsp_run *run, matrix a, double negligible, size_t *rank);
