/* A few leading eigenpairs from products with the matrix alone. */
#pragma once

#include "linalg/leading.h"

/* A positive semi-definite matrix A. `multiply` sets products = vectors A. */
typedef struct symmetric_operator {
    size_t size;
    const void *self;
    fsp_status (*multiply)(fsp_run *run, const void *self, matrix vectors, matrix products);
} symmetric_operator;

/* Leaves pairs->values NULL if the request cannot be met, for certain, with products of at most
 * `budget` vectors. The result does not depend on the run's seed. */
FSP_MUST_USE fsp_status lanczos_eigen(fsp_run *run, symmetric_operator a, eigen_request request,
                                      size_t budget, eigenpairs *pairs);
