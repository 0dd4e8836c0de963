/* A few leading eigenpairs from products with the matrix alone. */
#pragma once

#include "kernels/block_product.h"
#include "linalg/eigen.h"

/* A positive semi-definite matrix A. */
typedef struct symmetric_operator {
    size_t size;
    const void *self;
    fsp_status (*add_product)(fsp_run *run, const void *self, const double *block, double *sum);
    bool in_floats; /* its products are rounded so */
} symmetric_operator;

/* sum += A block, on one thread. A may be transposed. */
void add_block_product(matrix a, const double *block, double *sum);

/* False where lanczos_eigen would give up at once. */
bool lanczos_may_suffice(size_t count, size_t budget);

/* Leaves pairs->values NULL if the request cannot be met, for certain, with products of at most
 * `budget` vectors. The result does not depend on the run's seed. */
FSP_MUST_USE fsp_status lanczos_eigen(fsp_run *run, symmetric_operator a, eigen_request request,
                                      size_t budget, eigenpairs *pairs);

/* Of a positive semi-definite matrix, which it destroys: Lanczos where a few pairs are wanted;
 * otherwise, or where that does not settle, dense_eigen. */
FSP_MUST_USE fsp_status leading_eigen(fsp_run *run, matrix a, eigen_request request,
                                      eigenpairs *pairs);
