/* Entropies of columns of codes, alone and jointly with the class and with one other column. They
 * are kept as n H in fixed point, so equal tables give equal values on any machine. */
#pragma once

#include "kernels/contingency.h"
#include "methods/select/sparse_cells.h"

/* The codes in blocks of `width` columns, with the rows sorted by class. Place p is column
 * p % width of block p / width. */
typedef struct code_blocks {
    const fsp_data *source;
    size_t count, width;
    uint8_t *codes;
    size_t *levels;  /* of each block */
    int32_t *labels; /* of the sorted rows */
    uint32_t *source_rows;
    count_terms terms;
    sparse_codes sparse; /* for a sparse source, instead of `codes` and `levels` */
} code_blocks;

/* The rows grouped by a variable's value, and by its value and the class. */
typedef struct partition {
    row_groups alone, with_class;
    sparse_pick sparse; /* instead, for a sparse source */
} partition;

/* The terms for cells of up to `rows` rows, in scratch. */
FSP_MUST_USE fsp_status count_terms_make(fsp_run *run, size_t rows, count_terms *terms);

/* One more than the highest code. */
size_t levels_among(const uint8_t *codes, size_t count);

/* In scratch, without their codes. */
FSP_MUST_USE fsp_status code_blocks_make(fsp_run *run, const fsp_data *codes, code_blocks *blocks);
/* Puts feature features[p] in place p or, given NULL, every feature in the place of its index. */
FSP_MUST_USE fsp_status code_blocks_fill(fsp_run *run, code_blocks *blocks,
                                         const int32_t *features);

/* By the column at a place, or by a constant for NO_PLACE. In scratch. */
#define NO_PLACE SIZE_MAX
FSP_MUST_USE fsp_status partition_by(fsp_run *run, const code_blocks *blocks, size_t place,
                                     partition *parts);

/* The joint entropy of the partition's variable and the class. */
int64_t entropy_with_class(const code_blocks *blocks, const partition *parts);

/* One thread's working memory for entropies_in_block, in scratch. */
FSP_MUST_USE fsp_status entropy_counters(fsp_run *run, const code_blocks *blocks,
                                         uint32_t **counters);
/* The joint entropy of each column of a block, the partition's variable and perhaps the class. */
void entropies_in_block(const code_blocks *blocks, size_t block, const partition *parts,
                        bool with_class, uint32_t *counters, int64_t entropies[MOST_BLOCK_COLUMNS]);

static inline double in_nats(const code_blocks *blocks, double entropy)
{
    return entropy / (1 << TERM_FRACTION_BITS) / (double)blocks->source->rows;
}
