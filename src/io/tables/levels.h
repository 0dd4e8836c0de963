/* The distinct texts of a column. */
#pragma once

#include "base/run.h"

typedef struct levels {
    size_t count;
    size_t *first_rows; /* of each level; levels are numbered as they appear */
    int32_t *codes;     /* each row's level; -1 where its text is NULL */
} levels;

/* In scratch. */
FSP_MUST_USE fsp_status levels_find(fsp_run *run, const char *const *texts, size_t rows,
                                    levels *found);

/* The first row whose text is NULL, or `rows` if there is none. */
static inline size_t first_gap(const char *const *texts, size_t rows)
{
    size_t row = 0;
    while (row < rows && texts[row])
        row++;
    return row;
}
