#include "kernels/quantised.h"

#include "kernels/simd.h"

/* The sums of a tile of rows fill twelve registers, whatever their width. */
enum { VECTORS = BLOCK_PROBES / FLOAT_LANES, TILE_ROWS = ROW_STEP / VECTORS };

static int32_t encode(const double *values, const double *centre, double factor, size_t count,
                      int16_t *codes)
{
    const double rounder = 0x1.8p52; /* a sum with it has no fraction; SSE2 has no vector rint */
    int32_t squares = 0;
    for (size_t j = 0; j < count; j++) {
        int32_t code = (int32_t)((values[j] - centre[j]) * factor + rounder - rounder);
        codes[j] = (int16_t)code;
        squares += code * code;
    }
    return squares;
}

INLINED void multiply_tile(const int16_t *probes, const int16_t *rows, size_t pairs,
                           int32_vector products[TILE_ROWS][VECTORS])
{
    int32_vector sums[TILE_ROWS][VECTORS] = {0};
    for (size_t pair = 0; pair < pairs; pair++, rows += 2, probes += 2 * BLOCK_PROBES)
        for (size_t r = 0; r < TILE_ROWS; r++)
            for (size_t v = 0; v < VECTORS; v++)
                sums[r][v] += multiply_pairs(repeat_pair(rows + 2 * r * pairs),
                                             load_int16s(probes + 2 * v * FLOAT_LANES));
    for (size_t r = 0; r < TILE_ROWS; r++)
        for (size_t v = 0; v < VECTORS; v++)
            products[r][v] = sums[r][v];
}

static void estimate(const quantised_vectors *probes, const quantised_vectors *rows, size_t first,
                     size_t count, per_probe *estimates)
{
    for (size_t row = first; row < first + count; row += TILE_ROWS, estimates += TILE_ROWS) {
        int32_vector products[TILE_ROWS][VECTORS];
        multiply_tile(probes->codes, rows->codes + 2 * row * rows->pairs, rows->pairs, products);
        const float *row_scales = rows->scales + row, *row_squares = rows->squares + row;
        for (size_t v = 0, p = 0; v < VECTORS; v++, p += FLOAT_LANES) {
            float_vector scales = 2 * load_floats(probes->scales + p);
            float_vector squares = load_floats(probes->squares + p);
            for (size_t r = 0; r < TILE_ROWS; r++) {
                float_vector product = __builtin_convertvector(products[r][v], float_vector);
                store_floats(estimates[r].of + p,
                             squares + row_squares[r] - scales * (product * row_scales[r]));
            }
        }
    }
}

static void estimate_bytes(const quantised_vectors *probe, const byte_vectors *rows, size_t first,
                           size_t count, float *estimates)
{
    enum { PARTS = BYTE_ROWS / FLOAT_LANES, AHEAD = 4096 };
    const int8_t *codes = rows->codes + 4 * first * rows->quads;
    float scale = 2 * probe->scales[0], square = probe->squares[0];
    for (size_t row = first; row < first + count; row += BYTE_ROWS) {
        int32_vector sums[PARTS] = {0};
        for (size_t quad = 0; quad < rows->quads; quad++, codes += 4 * BYTE_ROWS) {
            __builtin_prefetch(codes + AHEAD);
            int16_vector even = repeat_pair(probe->codes + 4 * quad);
            int16_vector odd = repeat_pair(probe->codes + 4 * quad + 2);
            for (size_t v = 0; v < PARTS; v++) {
                uint16_vector both = load_uint16s(codes + v * VECTOR_BYTES);
                sums[v] += multiply_pairs((int16_vector)(both << 8) >> 8, even) +
                           multiply_pairs((int16_vector)both >> 8, odd);
            }
        }
        for (size_t v = 0, i = row; v < PARTS; v++, i += FLOAT_LANES)
            store_floats(estimates + i - first,
                         square + load_floats(rows->squares + i) -
                             scale * (to_floats(sums[v]) * load_floats(rows->scales + i)));
    }
}

static void lower_minima(const per_probe *estimates, const int32_t *groups, size_t count,
                         per_probe *minima)
{
    for (size_t i = 0; i < count; i++) {
        float *least = minima[groups[i]].of;
        for (size_t p = 0; p < BLOCK_PROBES; p += FLOAT_LANES)
            store_floats(least + p,
                         min_floats(load_floats(estimates[i].of + p), load_floats(least + p)));
    }
}

static size_t find_candidates(const per_probe *estimates, const int32_t *groups, size_t count,
                              const per_probe *limits, candidate_row *candidates)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const float *limit = limits[groups[i]].of;
        uint32_t probes = 0;
        for (size_t p = 0; p < BLOCK_PROBES; p += FLOAT_LANES)
            probes |= mask_bits(load_floats(estimates[i].of + p) <= load_floats(limit + p)) << p;
        candidates[found] = (candidate_row){(uint32_t)i, probes};
        found += probes != 0;
    }
    return found;
}

const quantised_kernels BUILT(quantised) = {encode, estimate, estimate_bytes, lower_minima,
                                            find_candidates};
