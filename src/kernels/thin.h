/* Products with a short side, on which BLAS would spend a third of its time packing the factors.
 * They are NULL in the portable version, which could not beat BLAS. */
#pragma once

#include <stddef.h>

/* Entry (i, j) is values[i * stride + j]. No size is 0. */
typedef struct thin_matrix {
    double *values;
    size_t rows, columns, stride;
} thin_matrix;

enum { NARROWEST_GRAM = 12 };

typedef struct thin_kernels {
    /* sum += (A - origin) B', where `origin` is taken from each row, unless it is NULL. A row's
     * result does not depend on the other rows. */
    void (*add_centred_product)(thin_matrix a, const double *origin, thin_matrix b,
                                thin_matrix sum);
    /* The lower triangle of sum += A'A, for at least the narrowest number of columns. */
    void (*add_gram)(thin_matrix a, thin_matrix sum);
} thin_kernels;

extern const thin_kernels thin_portable, thin_avx2;
