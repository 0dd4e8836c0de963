#include "kernels/panel.h"

#include <immintrin.h>

enum { TILE = 6 }; /* rows whose sums fill the registers */

static inline __attribute__((always_inline)) void
add_rows(strided_matrix a, size_t first, size_t count, const double *panel, double *sum)
{
    __m256d low[TILE], high[TILE];
    const double *column = a.values + first * a.row_step;
    sum += first * PANEL;
#pragma GCC unroll 6
    for (size_t i = 0; i < count; i++) {
        low[i] = _mm256_loadu_pd(sum + i * PANEL);
        high[i] = _mm256_loadu_pd(sum + i * PANEL + 4);
    }
    for (size_t k = 0; k < a.columns; k++) {
        __m256d panel_low = _mm256_loadu_pd(panel + k * PANEL);
        __m256d panel_high = _mm256_loadu_pd(panel + k * PANEL + 4);
#pragma GCC unroll 6
        for (size_t i = 0; i < count; i++) {
            __m256d entry = _mm256_set1_pd(column[i * a.row_step + k * a.column_step]);
            low[i] = _mm256_fmadd_pd(entry, panel_low, low[i]);
            high[i] = _mm256_fmadd_pd(entry, panel_high, high[i]);
        }
    }
#pragma GCC unroll 6
    for (size_t i = 0; i < count; i++) {
        _mm256_storeu_pd(sum + i * PANEL, low[i]);
        _mm256_storeu_pd(sum + i * PANEL + 4, high[i]);
    }
}

static void add_product(strided_matrix a, const double *panel, double *sum)
{
    size_t i = 0;
    for (; i + TILE <= a.rows; i += TILE)
        add_rows(a, i, TILE, panel, sum);
    for (; i < a.rows; i++)
        add_rows(a, i, 1, panel, sum);
}

const panel_kernels panel_avx2 = {add_product};
