#include "kernels/boosting.h"

#include "kernels/simd.h"

/* Two vectors of pairs make one of gradients and one of hessians, whose lanes alternate between
 * the two. */
static void best_splits(const gradient_pair *histogram, size_t bins, split_terms terms,
                        float *scores, int32_t *last_bins)
{
    const uint64_t lower = UINT32_MAX;
    for (size_t first = 0; first < BOOST_BLOCK; first += FLOAT_LANES) {
        uint64_vector a = {0}, b = {0};
        float_vector best = {0};
        int32_vector best_bin = {0};
        for (size_t bin = 0; bin + 1 < bins; bin++) {
            a += load_uint64s(histogram + bin * BOOST_BLOCK + first);
            b += load_uint64s(histogram + bin * BOOST_BLOCK + first + DOUBLE_LANES);
            int32_vector gradient = (int32_vector)(a >> 32 | (b & ~lower));
            int32_vector hessian = (int32_vector)((a & lower) | b << 32);
            int32_vector other_hessian = hessian_of(terms.total) - hessian;
            float_vector left = to_floats(gradient);
            float_vector right = to_floats(gradient_of(terms.total) - gradient);
            float_vector score = left * left / (to_floats(hessian) + terms.l2) +
                                 right * right / (to_floats(other_hessian) + terms.l2);
            int32_vector better = (hessian >= terms.least_hessian) &
                                  (other_hessian >= terms.least_hessian) & (score > best);
            best = SELECT(better, score, best);
            best_bin = SELECT(better, repeat_int32((int32_t)bin), best_bin);
        }
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            size_t feature = first + lane / 2 + lane % 2 * DOUBLE_LANES;
            scores[feature] = best[lane];
            last_bins[feature] = best_bin[lane];
        }
    }
}

static void add_leaves(const double *tile, const right_turn *turns, size_t count,
                       const double *values, double *sums)
{
    enum { VECTORS = 4, ROWS = VECTORS * DOUBLE_LANES };
    for (size_t first = 0; first < BOOST_TILE; first += ROWS) {
        uint64_vector leaves[VECTORS];
        for (size_t v = 0; v < VECTORS; v++)
            leaves[v] = repeat_uint64(UINT64_MAX);
        for (const right_turn *turn = turns; turn < turns + count; turn++) {
            const double *column = tile + turn->column * BOOST_TILE + first;
            for (size_t v = 0; v < VECTORS; v++) {
                int64_vector right = load_doubles(column + v * DOUBLE_LANES) > turn->threshold;
                leaves[v] = SELECT(right, leaves[v] & turn->remaining, leaves[v]);
            }
        }
        uint64_t by_row[ROWS];
        memcpy(by_row, leaves, sizeof by_row);
        for (size_t i = 0; i < ROWS; i++)
            sums[first + i] += values[__builtin_ctzll(by_row[i])];
    }
}

const boosting_kernels BUILT(boosting) = {best_splits, add_leaves};
