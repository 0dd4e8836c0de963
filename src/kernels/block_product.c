#include "kernels/block_product.h"

#include "kernels/simd.h"

/* The sums of a tile of rows fill twelve registers. */
enum { PARTS = BLOCK_VECTORS / DOUBLE_LANES, TILE = 12 / PARTS };

INLINED void add_rows(strided_matrix a, size_t first, size_t count, const double *block,
                      double *sum)
{
    double_vector sums[TILE * PARTS];
    const double *values = a.values + first * a.row_step;
    sum += first * BLOCK_VECTORS;
#pragma GCC unroll 12
    for (size_t v = 0; v < count * PARTS; v++)
        sums[v] = load_doubles(sum + v * DOUBLE_LANES);
    for (size_t k = 0; k < a.columns; k++, values += a.column_step, block += BLOCK_VECTORS) {
#pragma GCC unroll 12
        for (size_t v = 0; v < count * PARTS; v++)
            sums[v] = multiply_add_doubles(repeat_double(values[v / PARTS * a.row_step]),
                                           load_doubles(block + v % PARTS * DOUBLE_LANES), sums[v]);
    }
#pragma GCC unroll 12
    for (size_t v = 0; v < count * PARTS; v++)
        store_doubles(sum + v * DOUBLE_LANES, sums[v]);
}

static void add(strided_matrix a, const double *block, double *sum)
{
    size_t i = 0;
    for (; i + TILE <= a.rows; i += TILE)
        add_rows(a, i, TILE, block, sum);
    for (; i + 2 <= a.rows; i += 2)
        add_rows(a, i, 2, block, sum);
    if (i < a.rows)
        add_rows(a, i, 1, block, sum);
}

const block_product_kernels BUILT(block_product) = {add};
