#include "kernels/thin.h"

#include <immintrin.h>
#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))

/* A tile has 4 x 3 vectors of sums, which with their factors fill the registers. */
enum { LANES = 4, HEIGHT = 4, WIDTH = 3, BAND = 8, DEPTH = 256, GRAM_DEPTH = 128 };

static size_t at_most(size_t value, size_t bound)
{
    return value < bound ? value : bound;
}

static double *row_of(thin_matrix a, size_t row)
{
    return a.values + at_most(row, a.rows - 1) * a.stride;
}

/* The dot products of some rows of A with some of B. */
typedef struct dot_tile {
    const double *a[HEIGHT], *origin;
    const double *b;
    size_t b_stride, depth;
    const double *ahead; /* to fetch into the cache meanwhile */
    thin_matrix sum;
} dot_tile;

INLINE void add_terms(const dot_tile *tile, size_t k, size_t width, bool centres,
                      __m256d sums[HEIGHT][WIDTH])
{
    __m256d right[WIDTH];
#pragma GCC unroll 3
    for (size_t j = 0; j < width; j++)
        right[j] = _mm256_loadu_pd(tile->b + j * tile->b_stride + k);
#pragma GCC unroll 4
    for (size_t i = 0; i < HEIGHT; i++) {
        __m256d left = _mm256_loadu_pd(tile->a[i] + k);
        if (centres)
            left -= _mm256_loadu_pd(tile->origin + k);
        __asm__("" : "+x"(left)); /* or the compiler would load it again for each product */
#pragma GCC unroll 3
        for (size_t j = 0; j < width; j++)
            sums[i][j] = _mm256_fmadd_pd(left, right[j], sums[i][j]);
    }
}

INLINE void add_dots(const dot_tile *tile, size_t width, bool centres)
{
    __m256d sums[HEIGHT][WIDTH] = {0};
    size_t k = 0;
    for (; k + LANES <= tile->depth; k += LANES) {
        if (!centres)
            __builtin_prefetch(tile->ahead + k, 0, 2);
        add_terms(tile, k, width, centres, sums);
    }
    __m256d totals[WIDTH];
#pragma GCC unroll 3
    for (size_t j = 0; j < width; j++) {
        __m256d low = _mm256_hadd_pd(sums[0][j], sums[1][j]);
        __m256d high = _mm256_hadd_pd(sums[2][j], sums[3][j]);
        totals[j] = _mm256_permute2f128_pd(low, high, 0x21) + _mm256_blend_pd(low, high, 0xC);
    }
    for (; k < tile->depth; k++) {
        __m256d left = {tile->a[0][k], tile->a[1][k], tile->a[2][k], tile->a[3][k]};
        left -= centres ? tile->origin[k] : 0;
        for (size_t j = 0; j < width; j++)
            totals[j] += left * tile->b[j * tile->b_stride + k];
    }
    for (size_t i = 0; i < tile->sum.rows; i++)
        for (size_t j = 0; j < width; j++)
            tile->sum.values[i * tile->sum.stride + j] += totals[j][i];
}

INLINE void add_tile(const dot_tile *tile, size_t width, bool centres)
{
    if (width >= 3)
        add_dots(tile, 3, centres);
    else if (width == 2)
        add_dots(tile, 2, centres);
    else
        add_dots(tile, 1, centres);
}

static thin_matrix tile_rows(thin_matrix sum, size_t top)
{
    return (thin_matrix){row_of(sum, top), at_most(HEIGHT, sum.rows - top), sum.columns,
                         sum.stride};
}

/* With one tile across, each value of A is used once, and is centred on its way. */
static void add_narrow_product(thin_matrix a, const double *origin, thin_matrix b, thin_matrix sum)
{
    for (size_t top = 0; top < a.rows; top += HEIGHT) {
        dot_tile tile = {{0}, origin, b.values, b.stride, a.columns, NULL, tile_rows(sum, top)};
        for (size_t i = 0; i < HEIGHT; i++)
            tile.a[i] = row_of(a, top + i);
        add_tile(&tile, b.rows, true);
    }
}

/* For at most DEPTH columns, so that a band of centred rows stays in the first cache and B in the
 * next. */
static void add_shallow_product(thin_matrix a, const double *origin, thin_matrix b, thin_matrix sum)
{
    _Alignas(64) double centred[BAND][DEPTH + 8];
    for (size_t first = 0; first < a.rows; first += BAND) {
        size_t end = at_most(first + BAND, a.rows), fetched = end;
        thin_matrix band = {row_of(a, first), end - first, a.columns, a.stride};
        if (origin) {
            for (size_t i = 0; i < band.rows; i++)
                for (size_t k = 0; k < a.columns; k++)
                    centred[i][k] = band.values[i * a.stride + k] - origin[k];
            band = (thin_matrix){centred[0], band.rows, a.columns, DEPTH + 8};
        }
        for (size_t j = 0; j < b.rows; j += WIDTH)
            for (size_t top = 0; top < band.rows; top += HEIGHT) {
                dot_tile tile = {{0},
                                 NULL,
                                 row_of(b, j),
                                 b.stride,
                                 a.columns,
                                 row_of(a, at_most(fetched++, end + BAND - 1)),
                                 tile_rows(sum, first + top)};
                for (size_t i = 0; i < HEIGHT; i++)
                    tile.a[i] = row_of(band, top + i);
                tile.sum.values += j;
                add_tile(&tile, b.rows - j, false);
            }
    }
}

static void add_centred_product(thin_matrix a, const double *origin, thin_matrix b, thin_matrix sum)
{
    if (origin && b.rows <= WIDTH) {
        add_narrow_product(a, origin, b, sum);
        return;
    }
    for (size_t k = 0; k < a.columns; k += DEPTH) {
        size_t depth = at_most(DEPTH, a.columns - k);
        add_shallow_product((thin_matrix){a.values + k, a.rows, depth, a.stride},
                            origin ? origin + k : NULL,
                            (thin_matrix){b.values + k, b.rows, depth, b.stride}, sum);
    }
}

/* Adds the tile at (top, left), of `width` vectors. One that would stick out is moved back, and
 * adds only its new entries. */
INLINE void add_gram_tile(thin_matrix a, size_t top, size_t left, size_t width, thin_matrix sum)
{
    size_t down = at_most(top, a.columns - HEIGHT);
    size_t across = at_most(left, a.columns - width * LANES);
    __m256d sums[HEIGHT][WIDTH] = {0};
    for (size_t k = 0; k < a.rows; k++) {
        const double *row = a.values + k * a.stride;
#pragma GCC unroll 4
        for (size_t i = 0; i < HEIGHT; i++)
#pragma GCC unroll 3
            for (size_t j = 0; j < width; j++)
                sums[i][j] = _mm256_fmadd_pd(_mm256_set1_pd(row[down + i]),
                                             _mm256_loadu_pd(row + across + j * LANES), sums[i][j]);
    }
    double entries[HEIGHT][WIDTH * LANES];
#pragma GCC unroll 4
    for (size_t i = 0; i < HEIGHT; i++)
#pragma GCC unroll 3
        for (size_t j = 0; j < width; j++)
            _mm256_storeu_pd(entries[i] + j * LANES, sums[i][j]);
    for (size_t i = top; i < down + HEIGHT; i++)
        for (size_t j = left, end = at_most(across + width * LANES, i + 1); j < end; j++)
            sum.values[i * sum.stride + j] += entries[i - down][j - across];
}

static void add_gram(thin_matrix a, thin_matrix sum)
{
    for (size_t k = 0; k < a.rows; k += GRAM_DEPTH) {
        thin_matrix part = {row_of(a, k), at_most(GRAM_DEPTH, a.rows - k), a.columns, a.stride};
        for (size_t left = 0; left < a.columns; left += WIDTH * LANES)
            for (size_t top = left; top < a.columns; top += HEIGHT)
                if (top < left + 2 * LANES)
                    add_gram_tile(part, top, left, 2, sum);
                else
                    add_gram_tile(part, top, left, WIDTH, sum);
    }
}

const thin_kernels thin_avx2 = {add_centred_product, add_gram};
