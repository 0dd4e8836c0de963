/* Products with a panel: a matrix of PANEL columns, stored row by row. BLAS would spend longer
 * packing the other factor than multiplying by it. The versions agree to rounding. */
#pragma once

#include <stddef.h>

enum { PANEL = 8 };

/* Entry (i, k) is values[i * row_step + k * column_step]. */
typedef struct strided_matrix {
    const double *values;
    size_t rows, columns, row_step, column_step;
} strided_matrix;

typedef struct panel_kernels {
    /* sum += A panel */
    void (*add_product)(strided_matrix a, const double *panel, double *sum);
} panel_kernels;

extern const panel_kernels panel_portable, panel_avx2;
