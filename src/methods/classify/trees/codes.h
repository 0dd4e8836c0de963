/* Values as bytes for the kernels of gini.h: exactly, where all features have few distinct values,
 * or else coarsely. */
#pragma once

#include "kernels/gini.h"
#include "methods/classify/trees/ranks.h"

typedef struct feature_codes {
    uint8_t *codes;  /* blocks x rows x GINI_BLOCK; NULL if the data does not suit */
    uint8_t *levels; /* by block: the most that one of its features has */
} feature_codes;

/* In scratch. */
FSP_MUST_USE fsp_status code_features(fsp_run *run, const fsp_data *data,
                                      const feature_ranks *ranked, feature_codes *coded);

/* Sorts rows by one feature of a block, whose first code is `column`. */
void sort_by_code(const uint8_t *column, const gini_row *rows, size_t count, uint32_t *sorted);

/* Coarse levels are equal parts of all the training rows. */
static inline uint64_t coarse_scale(size_t rows)
{
    return ((uint64_t)GINI_LEVELS << 32) / (2 * rows);
}

static inline uint8_t coarse_code(uint32_t rank, uint64_t scale)
{
    return (uint8_t)((rank * scale >> 32) * GINI_STEP);
}

/* All coarse codes, rows x features, in scratch. In narrow dense data a few cache lines then hold
 * whichever features a node draws. Other data gets NULL. */
FSP_MUST_USE fsp_status code_coarsely(fsp_run *run, const feature_ranks *ranked, uint8_t **codes);
