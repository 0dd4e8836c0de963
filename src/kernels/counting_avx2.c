/* Each column counts in one byte of a register. A small group compares its rows with each other, a
 * larger one with each level. The counts wait in a queue, whose terms are looked up together. */
#include "kernels/counting.h"

#include <immintrin.h>
#include <stdbool.h>
#include <string.h>

enum {
    LOW_LEVELS = 4,
    LONGEST_STEP = 6,          /* levels whose counts and values fit in the registers */
    MOST_COMPARED_LEVELS = 96, /* past this, a histogram in memory is quicker */
    QUEUE_LENGTH = 256,        /* so many bytes add up within 16 bits */
    PLANES = 4
};

typedef struct count_queue {
    __m256i counts[QUEUE_LENGTH];
    const term_table *terms;
    int64_t *sums;
} count_queue;

/* `pairs` has summed 16-bit words of two columns' bytes, and `odd` their upper bytes alone. */
static void add_planes(const __m256i *pairs, const __m256i *odd, int64_t *sums)
{
    for (int plane = 0; plane < PLANES; plane++) {
        __m256i even = _mm256_sub_epi16(pairs[plane], _mm256_slli_epi16(odd[plane], 8));
        __m256i low = _mm256_unpacklo_epi16(even, odd[plane]);
        __m256i high = _mm256_unpackhi_epi16(even, odd[plane]);
        uint16_t totals[BLOCK_COLUMNS];
        _mm256_storeu_si256((__m256i *)totals, _mm256_permute2x128_si256(low, high, 0x20));
        _mm256_storeu_si256((__m256i *)totals + 1, _mm256_permute2x128_si256(low, high, 0x31));
        for (size_t j = 0; j < BLOCK_COLUMNS; j++)
            sums[j] += (int64_t)totals[j] << 8 * plane;
    }
}

static void drain(const count_queue *queue, size_t length)
{
    const int64_t *values = queue->terms->values;
    int64_t *sums = queue->sums;
    __m256i planes[PLANES], pairs[PLANES] = {0}, odd[PLANES] = {0};
    for (size_t p = 0; p < PLANES; p++)
        planes[p] =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)queue->terms->planes[p]));
    for (size_t i = 0; i < length; i++) {
        /* A count past the planes gains its top bit, for which a shuffle gives 0. */
        __m256i index = _mm256_adds_epu8(queue->counts[i], _mm256_set1_epi8(128 - SMALL_COUNTS));
        for (size_t p = 0; p < PLANES; p++) {
            __m256i bytes = _mm256_shuffle_epi8(planes[p], index);
            pairs[p] = _mm256_add_epi16(pairs[p], bytes);
            odd[p] = _mm256_add_epi16(odd[p], _mm256_srli_epi16(bytes, 8));
        }
        const uint8_t *counts = (const uint8_t *)&queue->counts[i];
        for (uint32_t large = (uint32_t)_mm256_movemask_epi8(index); large; large &= large - 1)
            sums[__builtin_ctz(large)] += values[counts[__builtin_ctz(large)]];
    }
    add_planes(pairs, odd, sums);
}

/* Room for `more` counts after the `*length` that are waiting. */
static inline __m256i *reserve(count_queue *queue, size_t *length, size_t more)
{
    if (*length + more > QUEUE_LENGTH) {
        drain(queue, *length);
        *length = 0;
    }
    *length += more;
    return queue->counts + *length - more;
}

static inline __m256i codes_of(const uint8_t *block, size_t row)
{
    return _mm256_loadu_si256((const __m256i *)(block + row * BLOCK_COLUMNS));
}

static inline __m256i count_equal(__m256i count, __m256i a, __m256i b)
{
    return _mm256_sub_epi8(count, _mm256_cmpeq_epi8(a, b));
}

static inline bool is_low(__m256i codes)
{
    return _mm256_testz_si256(codes, _mm256_set1_epi8(-LOW_LEVELS));
}

/* For each row but the first, how many before it are in its cell. */
static inline void count_earlier(const uint8_t *block, const uint32_t *rows, size_t size,
                                 __m256i *counts)
{
    for (size_t i = 1; i < size; i++) {
        __m256i codes = codes_of(block, rows[i]), count = _mm256_setzero_si256();
        for (size_t earlier = 0; earlier < i; earlier++)
            count = count_equal(count, codes, codes_of(block, rows[earlier]));
        counts[i - 1] = count;
    }
}

static inline __attribute__((always_inline)) void count_step(const uint8_t *block,
                                                             const uint32_t *rows, size_t size,
                                                             size_t first, size_t step,
                                                             __m256i *counts)
{
    __v32qu found[LONGEST_STEP] = {0};
#pragma GCC unroll 2
    for (size_t i = 0; i < size; i++) {
        __v32qu codes = (__v32qu)codes_of(block, rows[i]);
        for (size_t l = 0; l < step; l++)
            found[l] -= (__v32qu)(codes == (uint8_t)(first + l));
    }
    for (size_t l = 0; l < step; l++)
        counts[first + l] = (__m256i)found[l];
}

/* For fewer than BYTE_COUNTS rows, and an even number of levels from `first` on. */
static inline void count_levels(const uint8_t *block, const uint32_t *rows, size_t size,
                                size_t first, size_t levels, __m256i *counts)
{
    for (; levels - first == 6 || levels - first >= 10; first += 6)
        count_step(block, rows, size, first, 6, counts);
    for (; levels - first >= 4; first += 4)
        count_step(block, rows, size, first, 4, counts);
    if (first < levels)
        count_step(block, rows, size, first, 2, counts);
}

/* In sparse data few rows reach the higher levels, so only those are compared with them. */
static void count_sparse_levels(const uint8_t *block, const uint32_t *rows, size_t size,
                                size_t levels, __m256i *counts)
{
    uint32_t high_rows[BYTE_COUNTS];
    size_t high = 0;
    for (size_t i = 0; i < size; i++) {
        high_rows[high] = rows[i];
        high += !is_low(codes_of(block, rows[i]));
    }
    count_levels(block, rows, size, 0, LOW_LEVELS, counts);
    count_levels(block, high_rows, high, LOW_LEVELS, levels, counts);
}

/* The first row decides which way is likely to be quicker. */
static inline void count_rows(const uint8_t *block, const uint32_t *rows, size_t size,
                              size_t levels, __m256i *counts)
{
    if (levels > LOW_LEVELS && is_low(codes_of(block, rows[0])))
        count_sparse_levels(block, rows, size, levels, counts);
    else
        count_levels(block, rows, size, 0, levels, counts);
}

static void add_large_group(const uint8_t *block, const uint32_t *rows, size_t size, size_t levels,
                            const int64_t *terms, int64_t *sums)
{
    uint32_t totals[MOST_COMPARED_LEVELS * BLOCK_COLUMNS];
    memset(totals, 0, levels * BLOCK_COLUMNS * sizeof *totals);
    for (size_t done = 0, part; done < size; done += part) {
        __m256i counts[MOST_COMPARED_LEVELS];
        part = size - done < UINT8_MAX ? size - done : UINT8_MAX;
        count_rows(block, rows + done, part, levels, counts);
        for (size_t cell = 0; cell < levels * BLOCK_COLUMNS; cell++)
            totals[cell] += ((const uint8_t *)counts)[cell];
    }
    for (size_t level = 0; level < levels; level++)
        for (size_t j = 0; j < BLOCK_COLUMNS; j++)
            sums[j] += terms[totals[level * BLOCK_COLUMNS + j]];
}

static void add_cells(const uint8_t *block, size_t levels, row_groups groups,
                      const count_terms *terms, int64_t *sums)
{
    count_queue wholes, steps;
    wholes.terms = &terms->whole;
    steps.terms = &terms->step;
    wholes.sums = steps.sums = sums;
    size_t whole_count = 0, step_count = 0;

    levels += levels % 2;
    size_t most_paired = levels < MOST_COMPARED_LEVELS ? levels : MOST_COMPARED_LEVELS;
    for (size_t g = 0; g < groups.count; g++) {
        const uint32_t *rows = groups.rows + groups.starts[g];
        size_t size = groups.starts[g + 1] - groups.starts[g];
        if (size < 2)
            continue;
        if (size <= most_paired)
            count_earlier(block, rows, size, reserve(&steps, &step_count, size - 1));
        else if (levels > MOST_COMPARED_LEVELS)
            counting_portable.add_cells(
                block, levels, (row_groups){groups.rows, groups.starts + g, 1}, terms, sums);
        else if (size < BYTE_COUNTS)
            count_rows(block, rows, size, levels, reserve(&wholes, &whole_count, levels));
        else
            add_large_group(block, rows, size, levels, terms->whole.values, sums);
    }
    drain(&wholes, whole_count);
    drain(&steps, step_count);
}

const counting_kernels counting_avx2 = {add_cells};
