#include "kernels/panel.h"

#include <string.h>

static void add_product(strided_matrix a, const double *panel, double *sum)
{
    for (size_t i = 0; i < a.rows; i++) {
        double row[PANEL];
        memcpy(row, sum + i * PANEL, sizeof row);
        for (size_t k = 0; k < a.columns; k++) {
            double entry = a.values[i * a.row_step + k * a.column_step];
#pragma omp simd
            for (size_t j = 0; j < PANEL; j++)
                row[j] += entry * panel[k * PANEL + j];
        }
        memcpy(sum + i * PANEL, row, sizeof row);
    }
}

const panel_kernels panel_portable = {add_product};
