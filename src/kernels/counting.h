/* The sum of m log m over the cells of a contingency table, for a block of columns at once. A cell
 * is the rows of one group that have one code. The sums are in fixed point, so they do not depend
 * on the order of their terms, and the versions agree exactly. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    BLOCK_COLUMNS = 32,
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

/* The terms for cells of up to `rows` rows, in `room` of count_terms_room(rows) values. */
size_t count_terms_room(size_t rows);
count_terms count_terms_make(size_t rows, int64_t *room);

typedef struct counting_kernels {
    /* Adds to the BLOCK_COLUMNS sums. `block` has that many codes a row, all below `levels`. */
    void (*add_cells)(const uint8_t *block, size_t levels, row_groups groups,
                      const count_terms *terms, int64_t *sums);
} counting_kernels;

extern const counting_kernels counting_portable, counting_avx2;
