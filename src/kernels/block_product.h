/* Products with a block of BLOCK_VECTORS vectors, which are the columns of a matrix stored row by
 * row. BLAS would spend longer packing the other factor than multiplying by it. The builds agree to
 * rounding. */
#pragma once

#include <stddef.h>

enum { BLOCK_VECTORS = 8 };

/* Entry (i, k) is values[i * row_step + k * column_step]. */
typedef struct strided_matrix {
    const double *values;
    size_t rows, columns, row_step, column_step;
} strided_matrix;

typedef struct block_product_kernels {
    /* sum += A block */
    void (*add)(strided_matrix a, const double *block, double *sum);
} block_product_kernels;
