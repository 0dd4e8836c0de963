#include "kernels/thin_product.h"

#include "kernels/simd.h"

/* A tile's sums stay in registers, of which AVX-512 has twice as many. */
enum {
    TILE_VECTORS = 4,
    TILE_ROWS = VECTOR_BYTES == 64 ? 6 : 2,
    TILE_STEPS = VECTOR_BYTES == 64 ? 4 : 2
};

/* ---- Either precision ---- */

typedef double_vector lanes; /* or the bits of a float_vector */

INLINED size_t size_in(thin_precision precision)
{
    return precision == THIN_FLOATS ? sizeof(float) : sizeof(double);
}

INLINED lanes load(thin_precision precision, const void *values, size_t place)
{
    return load_doubles((const char *)values + place * size_in(precision));
}

INLINED lanes repeat(thin_precision precision, const void *values, size_t place)
{
    return precision == THIN_FLOATS ? (lanes)repeat_float(((const float *)values)[place])
                                    : repeat_double(((const double *)values)[place]);
}

INLINED lanes multiply_add(thin_precision precision, lanes a, lanes b, lanes c)
{
    return precision == THIN_FLOATS
               ? (lanes)multiply_add_floats((float_vector)a, (float_vector)b, (float_vector)c)
               : multiply_add_doubles(a, b, c);
}

INLINED double total(thin_precision precision, lanes sums)
{
    return precision == THIN_FLOATS ? sum_floats((float_vector)sums) : sum_doubles(sums);
}

/* A row's last lanes overlap those before them. The first `seen` of them count as 0. */
INLINED lanes centred(thin_rows z, size_t row, size_t column, size_t seen)
{
    size_t place = row * z.columns + column;
    const float *floats = z.values, *origin = z.origin;
    size_t size = z.precision == THIN_DOUBLES ? sizeof(double) : sizeof(float);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the values */
    __builtin_prefetch((const void *)((uintptr_t)z.values + z.ahead + place * size));
    lanes values;
    if (z.precision == THIN_FLOATS)
        values = (lanes)(load_floats(floats + place) - load_floats(origin + column) -
                         load_floats(z.rest + column));
    else if (z.precision == THIN_FLOATS_AS_DOUBLES)
        values = widen_floats(floats + place) - load(z.precision, z.origin, column);
    else
        values = load(z.precision, z.values, place) - load(z.precision, z.origin, column);
    static const int32_t words[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int32_vector unseen = load_int32s(words) >= (int32_t)(seen * size_in(z.precision) / 4);
    return seen ? (lanes)((int32_vector)values & unseen) : values;
}

/* ---- Z V' ---- */

/* A band of rows takes its columns a span at a time, so that both factors are read from the nearest
 * cache by all tiles but the first. */
enum { BAND = 12, SPAN_BYTES = 1024 };

typedef struct band {
    size_t row, rows, begin, end; /* the last two are the span's columns */
    lanes (*sums)[THIN_MOST_VECTORS];
} band;

typedef struct tile {
    size_t row, rows, vector, vectors;
} tile;

INLINED void add_terms(thin_rows z, thin_vectors v, tile t, size_t column, size_t seen,
                       lanes sums[TILE_ROWS][TILE_VECTORS])
{
    lanes weights[TILE_VECTORS];
#pragma GCC unroll 8
    for (size_t c = 0; c < t.vectors; c++)
        weights[c] = load(z.precision, v.values, (t.vector + c) * v.stride + column);
#pragma GCC unroll 8
    for (size_t i = 0; i < t.rows; i++) {
        lanes values = centred(z, t.row + i, column, seen);
#pragma GCC unroll 8
        for (size_t c = 0; c < t.vectors; c++)
            sums[i][c] = multiply_add(z.precision, values, weights[c], sums[i][c]);
    }
}

INLINED void multiply_tile(thin_rows z, thin_vectors v, band b, tile t)
{
    size_t step = VECTOR_BYTES / size_in(z.precision), j = b.begin;
    lanes sums[TILE_ROWS][TILE_VECTORS];
#pragma GCC unroll 8
    for (size_t i = 0; i < t.rows; i++)
#pragma GCC unroll 8
        for (size_t c = 0; c < t.vectors; c++)
            sums[i][c] = b.begin ? b.sums[t.row - b.row + i][t.vector + c] : repeat_double(0);
    for (; j + step <= b.end; j += step)
        add_terms(z, v, t, j, 0, sums);
    if (j < b.end)
        add_terms(z, v, t, b.end - step, j + step - b.end, sums);
#pragma GCC unroll 8
    for (size_t i = 0; i < t.rows; i++)
#pragma GCC unroll 8
        for (size_t c = 0; c < t.vectors; c++)
            b.sums[t.row - b.row + i][t.vector + c] = sums[i][c];
}

INLINED void multiply_rows(thin_rows z, thin_vectors v, band b, size_t row, size_t rows)
{
    size_t c = 0;
    for (; c + TILE_VECTORS <= v.count; c += TILE_VECTORS)
        multiply_tile(z, v, b, (tile){row, rows, c, TILE_VECTORS});
    for (; c + 2 <= v.count; c += 2)
        multiply_tile(z, v, b, (tile){row, rows, c, 2});
    if (c < v.count)
        multiply_tile(z, v, b, (tile){row, rows, c, 1});
}

INLINED void multiply_band(thin_rows z, thin_vectors v, band b)
{
    for (; b.end < z.columns; b.begin = b.end) {
        b.end += SPAN_BYTES / size_in(z.precision);
        b.end = b.end < z.columns ? b.end : z.columns;
        size_t i = b.row;
        for (; i + TILE_ROWS <= b.row + b.rows; i += TILE_ROWS)
            multiply_rows(z, v, b, i, TILE_ROWS);
        for (; i < b.row + b.rows; i++)
            multiply_rows(z, v, b, i, 1);
    }
}

INLINED void times_in(thin_precision precision, thin_rows z, thin_vectors v, double *products,
                      size_t stride)
{
    z.precision = precision;
    lanes sums[BAND][THIN_MOST_VECTORS];
    for (size_t row = 0; row < z.rows; row += BAND) {
        size_t rows = z.rows - row < BAND ? z.rows - row : BAND;
        multiply_band(z, v, (band){row, rows, 0, 0, sums});
        for (size_t i = 0; i < rows; i++)
            for (size_t c = 0; c < v.count; c++)
                products[(row + i) * stride + c] = total(precision, sums[i][c]);
    }
}

static void times(thin_rows z, thin_vectors v, double *products, size_t stride)
{
    if (z.precision == THIN_FLOATS)
        times_in(THIN_FLOATS, z, v, products, stride);
    else if (z.precision == THIN_FLOATS_AS_DOUBLES)
        times_in(THIN_FLOATS_AS_DOUBLES, z, v, products, stride);
    else
        times_in(THIN_DOUBLES, z, v, products, stride);
}

/* ---- F' Z ---- */

/* `steps` registers of columns. */
typedef struct strip {
    size_t column, steps, seen;
} strip;

INLINED void combine_tile(thin_rows z, const void *factors, thin_vectors v, strip s, size_t first,
                          size_t count)
{
    size_t size = size_in(z.precision), step = VECTOR_BYTES / size;
    char *corner = (char *)v.values + (first * v.stride + s.column) * size;
    lanes sums[TILE_VECTORS][TILE_STEPS];
#pragma GCC unroll 8
    for (size_t c = 0; c < count; c++)
#pragma GCC unroll 8
        for (size_t k = 0; k < s.steps; k++)
            sums[c][k] = load(z.precision, corner, c * v.stride + k * step);
    for (size_t i = 0; i < z.rows; i++) {
#pragma GCC unroll 8
        for (size_t k = 0; k < s.steps; k++) {
            lanes values = centred(z, i, s.column + k * step, s.seen);
#pragma GCC unroll 8
            for (size_t c = 0; c < count; c++)
                sums[c][k] =
                    multiply_add(z.precision, values,
                                 repeat(z.precision, factors, i * v.count + first + c), sums[c][k]);
        }
    }
#pragma GCC unroll 8
    for (size_t c = 0; c < count; c++)
#pragma GCC unroll 8
        for (size_t k = 0; k < s.steps; k++)
            store_doubles(corner + (c * v.stride + k * step) * size, sums[c][k]);
}

INLINED void combine_strip(thin_rows z, const void *factors, thin_vectors v, strip s)
{
    size_t c = 0;
    for (; c + TILE_VECTORS <= v.count; c += TILE_VECTORS)
        combine_tile(z, factors, v, s, c, TILE_VECTORS);
    for (; c + 2 <= v.count; c += 2)
        combine_tile(z, factors, v, s, c, 2);
    if (c < v.count)
        combine_tile(z, factors, v, s, c, 1);
}

INLINED void combine_in(thin_precision precision, thin_rows z, const void *factors, thin_vectors v)
{
    z.precision = precision;
    size_t step = VECTOR_BYTES / size_in(precision), j = 0;
    for (; j + TILE_STEPS * step <= z.columns; j += TILE_STEPS * step)
        combine_strip(z, factors, v, (strip){j, TILE_STEPS, 0});
    for (; j < z.columns; j += step) {
        size_t seen = j + step > z.columns ? j + step - z.columns : 0;
        combine_strip(z, factors, v, (strip){j - seen, 1, seen});
    }
}

static void add_combinations(thin_rows z, const void *factors, thin_vectors v)
{
    if (z.precision == THIN_FLOATS)
        combine_in(THIN_FLOATS, z, factors, v);
    else if (z.precision == THIN_FLOATS_AS_DOUBLES)
        combine_in(THIN_FLOATS_AS_DOUBLES, z, factors, v);
    else
        combine_in(THIN_DOUBLES, z, factors, v);
}

const thin_product_kernels BUILT(thin_product) = {times, add_combinations};
