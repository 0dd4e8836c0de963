/* The sum of m log m over the cells of a contingency table, for a block of columns at once. A cell
 * is the rows of one group that have one code. The sums are in fixed point, so they do not depend
 * on the order of their terms, and the builds agree exactly. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    MOST_BLOCK_COLUMNS = 64,
    TERM_FRACTION_BITS = 26, /* the most that keep the first SMALL_COUNTS terms within 32 bits */
    SMALL_COUNTS = 16,
    BYTE_COUNTS = 256
};

/* Group g is rows[starts[g]] up to rows[starts[g + 1]]. */
typedef struct row_groups {
    const uint32_t *rows, *starts;
    size_t count;
} row_groups;

typedef struct term_table {
    const int64_t *values;
    uint8_t planes[4][SMALL_COUNTS]; /* the first values, byte by byte */
} term_table;

typedef struct count_terms {
    term_table whole; /* m log m */
    term_table step;  /* what one more row adds to a cell of m, for m below BYTE_COUNTS */
} count_terms;

typedef struct contingency_kernels {
    size_t columns; /* in a block */
    /* Adds to each column's sum. `block` is rows x columns of codes below `levels`. Rows are read
     * out of order, so the `next` block is fetched into the cache meanwhile. */
    void (*add_cells)(const uint8_t *block, const uint8_t *next, size_t levels, row_groups groups,
                      const count_terms *terms, int64_t *sums);
} contingency_kernels;
