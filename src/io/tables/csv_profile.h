/* What a column's name and first rows show of it. */
#pragma once

#include "io/tables/csv_steps.h"

typedef struct profile {
    bool empty, text;
    bool worded;           /* all its text is words, not quantities such as 12% or $5 */
    bool fractions;        /* some number is not whole */
    bool rising, counting; /* whole numbers that always go up, and always by one */
    bool id, remark;
    /* To hold the labels. From 4 down: a usual name, words that repeat, y (which may be a
     * coordinate), other text that repeats. 0 for a column that cannot be taken for them. */
    int claim;
} profile;

/* `schema` is NULL for training data. */
profile csv_profile(const csv_layout *layout, const data_schema *schema, size_t column);
/* Whether more than `allowed` rows of the sample repeat an earlier one in this column. */
bool csv_repeats(const csv_layout *layout, size_t column, size_t allowed);

static inline const char *column_name(const csv_layout *layout, size_t column)
{
    return layout->names ? layout->names[column] : "";
}
