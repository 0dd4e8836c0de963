/* Data whose features all have few distinct values, as bytes for the kernels of gini.h. */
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
