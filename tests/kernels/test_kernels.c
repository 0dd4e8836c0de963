/* Every version of every kernel, against a plain definition. */
#include "support/support.h"

#include "kernels/kernels.h"

#include <math.h>

enum { LONGEST = 70, ROWS = 13, GROUPS = 3 };

static void for_each_version(void (*check)(const kernel_table *version, size_t count))
{
    const kernel_table *versions[] = {kernels_portable(), kernels_avx2()};
    for (size_t v = 0; v < COUNT_OF(versions) && versions[v]; v++)
        for (size_t count = 1; count <= LONGEST; count++)
            check(versions[v], count);
}

static const double *noise(size_t count, uint64_t seed)
{
    return blob_data(1, count, 1, 0, seed)->reals;
}

static float *float_noise(size_t count, uint64_t seed)
{
    const double *values = noise(count, seed);
    float *floats = test_zeros(count, sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)values[i];
    return floats;
}

static void check_sums(const kernel_table *version, size_t count)
{
    const double *a = noise(count, 1), *b = noise(count, 2);
    double dot = 0, distance = 0;
    for (size_t j = 0; j < count; j++) {
        dot += a[j] * b[j];
        distance += (a[j] - b[j]) * (a[j] - b[j]);
    }
    assert_near(version->vector->dot(a, b, count), dot, 1e-12);
    assert_near(version->vector->squared_distance(a, b, count), distance, 1e-12);
}

static void check_encoding(const kernel_table *version, size_t count)
{
    const double *values = noise(count, 1), *centre = noise(count, 2), factor = 2000;
    int16_t *codes = test_zeros(count, sizeof *codes);
    int32_t squares = version->quantised->encode(values, centre, factor, count, codes);
    for (size_t j = 0; j < count; j++) {
        assert_near(codes[j], (values[j] - centre[j]) * factor, 0.5);
        squares -= codes[j] * codes[j];
    }
    assert_int_equal(squares, 0);
}

static quantised_vectors quantised_noise(size_t count, size_t pairs, uint64_t seed)
{
    quantised_vectors vectors = {test_zeros(2 * count * pairs, sizeof(int16_t)),
                                 float_noise(count, seed), float_noise(count, seed + 1), pairs};
    random_stream stream = {seed};
    for (size_t i = 0; i < 2 * count * pairs; i++)
        vectors.codes[i] = (int16_t)((int)random_below(&stream, 4001) - 2000);
    return vectors;
}

static void check_estimates(const kernel_table *version, size_t pairs)
{
    const size_t first = 2;
    quantised_vectors panel = quantised_noise(BLOCK_PROBES, pairs, 1);
    quantised_vectors rows = quantised_noise(first + ROWS + ROW_STEP, pairs, 3);
    float lines[ROWS + ROW_STEP][BLOCK_PROBES];
    version->quantised->estimate(&panel, &rows, first, ROWS, (per_probe *)lines);
    for (size_t row = first; row < first + ROWS; row++)
        for (size_t p = 0; p < BLOCK_PROBES; p++) {
            double product = 0;
            for (size_t j = 0; j < 2 * pairs; j++) {
                size_t in_panel = 2 * (j / 2 * BLOCK_PROBES + p) + j % 2;
                product += rows.codes[2 * row * pairs + j] * panel.codes[in_panel];
            }
            product *= 2.0 * rows.scales[row] * panel.scales[p];
            assert_near(lines[row - first][p], rows.squares[row] + panel.squares[p] - product,
                        1e-6 * (fabs(product) + 1));
        }
}

/* With the groups' minima as limits, the hits are exactly the places of those minima. */
static void check_minima_and_hits(const kernel_table *version, size_t count)
{
    const float *lines = float_noise(count * BLOCK_PROBES, 1);
    float *minima = float_noise(GROUPS * BLOCK_PROBES, 2);
    float *plain = float_noise(GROUPS * BLOCK_PROBES, 2);
    int32_t groups[LONGEST];
    for (size_t i = 0; i < count; i++) {
        groups[i] = (int32_t)(i / 2 % GROUPS);
        float *least = plain + groups[i] * BLOCK_PROBES;
        for (size_t p = 0; p < BLOCK_PROBES; p++)
            least[p] = fminf(least[p], lines[i * BLOCK_PROBES + p]);
    }
    version->quantised->lower_minima((const per_probe *)lines, groups, count, (per_probe *)minima);
    assert_memory_equal(minima, plain, GROUPS * BLOCK_PROBES * sizeof *plain);

    candidate_row hits[LONGEST];
    uint32_t marked[LONGEST] = {0};
    for (size_t h = version->quantised->find_candidates((const per_probe *)lines, groups, count,
                                                        (per_probe *)minima, hits);
         h--;) {
        assert_int_not_equal(hits[h].probes, 0);
        marked[hits[h].row] = hits[h].probes;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; p < BLOCK_PROBES; p++)
            assert_int_equal(marked[i] >> p & 1,
                             lines[i * BLOCK_PROBES + p] == plain[groups[i] * BLOCK_PROBES + p]);
}

TEST(vector_sums)
{
    for_each_version(check_sums);
}

TEST(quantised_encoding)
{
    for_each_version(check_encoding);
}

TEST(quantised_estimates)
{
    for_each_version(check_estimates);
}

TEST(quantised_minima_and_hits)
{
    for_each_version(check_minima_and_hits);
}

RUN_TESTS(TEST_CASE(vector_sums), TEST_CASE(quantised_encoding), TEST_CASE(quantised_estimates),
          TEST_CASE(quantised_minima_and_hits))
