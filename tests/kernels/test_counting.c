/* Every version of the counting kernel, against a plain histogram. */
#include "support/support.h"

#include "kernels/kernels.h"

enum { GROUPS = 24 };

/* Column j has its last level in about j of 31 rows, so cells run from even to full. Every
 * third row has low codes only, as in sparse data. */
static const uint8_t *skewed_block(random_stream *stream, size_t rows, size_t levels)
{
    uint8_t *block = test_zeros(rows, BLOCK_COLUMNS);
    for (size_t i = 0; i < rows * BLOCK_COLUMNS; i++) {
        bool last = random_below(stream, BLOCK_COLUMNS - 1) < i % BLOCK_COLUMNS;
        block[i] = (uint8_t)(last ? levels - 1 : random_below(stream, levels));
        if (i / BLOCK_COLUMNS % 3 == 0)
            block[i] %= 4;
    }
    return block;
}

static int64_t plain_sum(const uint8_t *column, row_groups groups, const int64_t *terms)
{
    int64_t sum = 0;
    for (size_t g = 0; g < groups.count; g++) {
        size_t counts[BYTE_COUNTS] = {0};
        for (size_t i = groups.starts[g]; i < groups.starts[g + 1]; i++)
            counts[column[groups.rows[i] * BLOCK_COLUMNS]]++;
        for (size_t code = 0; code < BYTE_COUNTS; code++)
            sum += terms[counts[code]];
    }
    return sum;
}

static void check_versions(size_t levels, size_t largest)
{
    random_stream stream = {seed_mix(levels, largest)};
    uint32_t starts[GROUPS + 1] = {0, (uint32_t)largest};
    for (size_t g = 1; g < GROUPS; g++)
        starts[g + 1] = starts[g] + (uint32_t)random_below(&stream, largest + 1);
    size_t count = starts[GROUPS];
    uint32_t *rows = test_zeros(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)random_below(&stream, count);
    row_groups groups = {rows, starts, GROUPS};
    const uint8_t *block = skewed_block(&stream, count, levels);
    count_terms terms =
        count_terms_make(count, test_zeros(count_terms_room(count), sizeof(int64_t)));

    const kernel_table *versions[] = {kernels_portable(), kernels_avx2()};
    for (size_t v = 0; v < COUNT_OF(versions) && versions[v]; v++) {
        int64_t sums[BLOCK_COLUMNS] = {0};
        versions[v]->counting->add_cells(block, levels, groups, &terms, sums);
        for (size_t j = 0; j < BLOCK_COLUMNS; j++)
            assert_int_equal(sums[j], plain_sum(block + j, groups, terms.whole.values));
    }
}

TEST(sums_are_exact_for_any_levels_and_group_sizes)
{
    const size_t levels[] = {1, 2, 3, 5, 16, 20, 33, 96, 97, 255, 256};
    const size_t sizes[] = {1, 2, 5, 17, 40, 96, 255, 256, 700};
    for (size_t l = 0; l < COUNT_OF(levels); l++)
        for (size_t s = 0; s < COUNT_OF(sizes); s++)
            check_versions(levels[l], sizes[s]);
}

RUN_TESTS(TEST_CASE(sums_are_exact_for_any_levels_and_group_sizes))
