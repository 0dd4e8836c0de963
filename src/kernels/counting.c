#include "kernels/counting.h"

#include <math.h>
#include <string.h>

size_t count_terms_room(size_t rows)
{
    return rows + 2 * BYTE_COUNTS + 1;
}

static term_table table_of(const int64_t *values)
{
    term_table table = {.values = values};
    for (size_t plane = 0; plane < sizeof(uint32_t); plane++)
        for (size_t m = 0; m < SMALL_COUNTS; m++)
            table.planes[plane][m] = (uint8_t)(values[m] >> 8 * plane);
    return table;
}

count_terms count_terms_make(size_t rows, int64_t *room)
{
    int64_t *steps = room, *wholes = room + BYTE_COUNTS;
    wholes[0] = 0;
    for (size_t m = 1; m <= rows + BYTE_COUNTS; m++) /* no cell has more than all the rows */
        wholes[m] = m > rows ? 0 : llrint((double)m * log((double)m) * (1 << TERM_FRACTION_BITS));
    for (size_t m = 0; m < BYTE_COUNTS; m++)
        steps[m] = wholes[m + 1] - wholes[m];
    return (count_terms){table_of(wholes), table_of(steps)};
}

typedef uint32_t level_counts[BLOCK_COLUMNS];

/* Adds the cells of one code per column, and empties them. */
static inline void take_cells(level_counts *counts, const uint8_t *codes, const int64_t *terms,
                              int64_t *restrict sums)
{
    for (size_t j = 0; j < BLOCK_COLUMNS; j++) {
        sums[j] += terms[counts[codes[j]][j]];
        counts[codes[j]][j] = 0;
    }
}

static void add_cells(const uint8_t *block, size_t levels, row_groups groups,
                      const count_terms *terms, int64_t *sums)
{
    level_counts counts[BYTE_COUNTS];
    memset(counts, 0, levels * sizeof *counts);
    for (size_t g = 0; g < groups.count; g++) {
        const uint32_t *rows = groups.rows + groups.starts[g];
        size_t size = groups.starts[g + 1] - groups.starts[g];
        if (size < 2)
            continue;
        for (size_t i = 0; i < size; i++) {
            const uint8_t *codes = block + (size_t)rows[i] * BLOCK_COLUMNS;
#pragma GCC unroll 32
            for (size_t j = 0; j < BLOCK_COLUMNS; j++)
                counts[codes[j]][j]++;
        }
        /* Reach the occupied cells through the rows or the levels, whichever are fewer. */
        if (size < levels) {
            for (size_t i = 0; i < size; i++)
                take_cells(counts, block + (size_t)rows[i] * BLOCK_COLUMNS, terms->whole.values,
                           sums);
        } else {
            for (size_t level = 0; level < levels; level++)
                for (size_t j = 0; j < BLOCK_COLUMNS; j++)
                    sums[j] += terms->whole.values[counts[level][j]];
            memset(counts, 0, levels * sizeof *counts);
        }
    }
}

const counting_kernels counting_portable = {add_cells};
