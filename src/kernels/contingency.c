/* Each column counts in one byte of a vector. A small group compares its rows with each other, a
 * larger one with each level. The counts wait in a queue, whose terms are looked up together. */
#include "kernels/contingency.h"

#include "kernels/simd.h"

enum {
    COLUMNS = VECTOR_BYTES,
    LONGEST_STEP = 6,          /* levels whose counts and values fit in the registers */
    MOST_COMPARED_LEVELS = 96, /* past this, a histogram in memory is quicker */
    QUEUE_LENGTH = 256,        /* so many bytes add up within 16 bits */
    PLANES = 4
};

typedef struct count_queue {
    byte_vector counts[QUEUE_LENGTH];
    const term_table *terms;
} count_queue;

static void drain(const count_queue *queue, size_t length, int64_t *restrict sums)
{
    const term_table *terms = queue->terms;
    /* Lane i of `pairs` sums the bytes of columns 2i and 2i + 1 as one word; `odd` the latter. */
    uint16_vector pairs[PLANES] = {0}, odd[PLANES] = {0};
    for (size_t i = 0; i < length; i++) {
        const uint8_t *counts = (const uint8_t *)&queue->counts[i];
        if (SLOW_BYTE_LOOKUP) {
            for (size_t j = 0; j < COLUMNS; j++)
                sums[j] += terms->values[counts[j]];
            continue;
        }
        for (size_t p = 0; p < PLANES; p++) {
            uint16_vector bytes = (uint16_vector)look_up_bytes(terms->planes[p], queue->counts[i]);
            pairs[p] += bytes;
            odd[p] += bytes >> 8;
        }
        for (uint64_t large = bytes_at_least(queue->counts[i], SMALL_COUNTS); large;
             large &= large - 1)
            sums[__builtin_ctzll(large)] += terms->values[counts[__builtin_ctzll(large)]];
    }
    for (size_t p = 0; p < PLANES; p++) {
        uint16_vector even = pairs[p] - (odd[p] << 8);
        uint16_t totals[COLUMNS];
        for (size_t i = 0; i < COLUMNS / 2; i++) {
            totals[2 * i] = even[i];
            totals[2 * i + 1] = odd[p][i];
        }
        for (size_t j = 0; j < COLUMNS; j++)
            sums[j] += (int64_t)totals[j] << 8 * p;
    }
}

/* Room for `more` counts after the `*length` that are waiting. */
INLINED byte_vector *reserve(count_queue *queue, size_t *length, size_t more, int64_t *sums)
{
    if (*length + more > QUEUE_LENGTH) {
        drain(queue, *length, sums);
        *length = 0;
    }
    *length += more;
    return queue->counts + *length - more;
}

INLINED byte_vector codes_of(const uint8_t *block, size_t row)
{
    return load_bytes(block + row * COLUMNS);
}

/* For each row but the first, how many before it are in its cell. */
static inline void count_earlier(const uint8_t *block, const uint32_t *rows, size_t size,
                                 byte_vector *counts)
{
    for (size_t i = 1; i < size; i++) {
        byte_vector codes = codes_of(block, rows[i]), count = {0};
        for (size_t earlier = 0; earlier < i; earlier++)
            count = count_equal(count, codes, codes_of(block, rows[earlier]));
        counts[i - 1] = count;
    }
}

INLINED void count_step(const uint8_t *block, const uint32_t *rows, size_t size, size_t first,
                        size_t step, byte_vector *counts)
{
    byte_vector found[LONGEST_STEP] = {0};
#pragma GCC unroll 2
    for (size_t i = 0; i < size; i++) {
        byte_vector codes = codes_of(block, rows[i]);
        for (size_t l = 0; l < step; l++)
            found[l] = count_equal(found[l], codes, repeat_byte((uint8_t)(first + l)));
    }
    for (size_t l = 0; l < step; l++)
        counts[first + l] = found[l];
}

/* For fewer than BYTE_COUNTS rows, and an even number of levels. */
static inline void count_levels(const uint8_t *block, const uint32_t *rows, size_t size,
                                size_t levels, byte_vector *counts)
{
    size_t first = 0;
    for (; levels - first == 6 || levels - first >= 10; first += 6)
        count_step(block, rows, size, first, 6, counts);
    for (; levels - first >= 4; first += 4)
        count_step(block, rows, size, first, 4, counts);
    if (first < levels)
        count_step(block, rows, size, first, 2, counts);
}

/* For too many levels to compare, or too many rows to count in a byte. */
static void add_histogram(const uint8_t *block, const uint32_t *rows, size_t size, size_t levels,
                          const int64_t *terms, int64_t *restrict sums)
{
    uint32_t totals[BYTE_COUNTS * COLUMNS];
    memset(totals, 0, levels * COLUMNS * sizeof *totals);
    if (levels > MOST_COMPARED_LEVELS) {
        for (size_t i = 0; i < size; i++) {
            const uint8_t *codes = block + (size_t)rows[i] * COLUMNS;
#pragma GCC unroll 16
            for (size_t j = 0; j < COLUMNS; j++)
                totals[(size_t)codes[j] * COLUMNS + j]++;
        }
    } else {
        for (size_t done = 0, part; done < size; done += part) {
            byte_vector counts[MOST_COMPARED_LEVELS];
            part = size - done < UINT8_MAX ? size - done : UINT8_MAX;
            count_levels(block, rows + done, part, levels, counts);
            for (size_t cell = 0; cell < levels * COLUMNS; cell++)
                totals[cell] += ((const uint8_t *)counts)[cell];
        }
    }
    for (size_t level = 0; level < levels; level++)
        for (size_t j = 0; j < COLUMNS; j++)
            sums[j] += terms[totals[level * COLUMNS + j]];
}

static void add_cells(const uint8_t *block, const uint8_t *next, size_t levels, row_groups groups,
                      const count_terms *terms, int64_t *sums)
{
    count_queue wholes, steps;
    wholes.terms = &terms->whole;
    steps.terms = &terms->step;
    size_t whole_count = 0, step_count = 0;

    levels += levels % 2;
    size_t most_paired = levels < MOST_COMPARED_LEVELS ? levels : MOST_COMPARED_LEVELS;
    for (size_t g = 0; g < groups.count; g++) {
        const uint32_t *rows = groups.rows + groups.starts[g];
        size_t size = groups.starts[g + 1] - groups.starts[g];
        for (size_t row = groups.starts[g]; row < groups.starts[g + 1]; row++)
            __builtin_prefetch(next + row * COLUMNS, 0, 2);
        if (size < 2)
            continue;
        if (size <= most_paired)
            count_earlier(block, rows, size, reserve(&steps, &step_count, size - 1, sums));
        else if (levels <= MOST_COMPARED_LEVELS && size < BYTE_COUNTS)
            count_levels(block, rows, size, levels, reserve(&wholes, &whole_count, levels, sums));
        else
            add_histogram(block, rows, size, levels, terms->whole.values, sums);
    }
    drain(&wholes, whole_count, sums);
    drain(&steps, step_count, sums);
}

const contingency_kernels BUILT(contingency) = {COLUMNS, add_cells};
