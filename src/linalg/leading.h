/* The largest eigenvalues of a positive semi-definite matrix, and their vectors. */
#pragma once

#include "linalg/eigen.h"

/* Destroys the matrix. */
FSP_MUST_USE fsp_status leading_eigen(fsp_run *run, matrix a, eigen_request request,
                                      eigenpairs *pairs);
