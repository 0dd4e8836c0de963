/* What one cell of delimited text holds. */
#pragma once

#include "base/run.h"

#include <string.h>

/* Not a string: nothing ends it but its length. */
typedef struct cell {
    const char *text;
    size_t length;
} cell;

static inline cell cell_of(const char *string)
{
    return (cell){string, strlen(string)};
}

typedef enum cell_kind {
    CELL_MISSING, /* empty, NA and the like */
    CELL_TEXT,
    CELL_WHOLE, /* this and the rest are numbers */
    CELL_POINT,
    CELL_COMMA,
    CELL_POINT_OR_THOUSANDS, /* 1.234 */
    CELL_COMMA_OR_THOUSANDS, /* 1,234 */
    CELL_KINDS
} cell_kind;

/* A number has a decimal point or comma, and its value is the nearest double. */
cell_kind cell_read(cell source, double *value);

/* The quick way through a row: reads up to `most` bare, finite numbers that each end at a separator
 * or at `end`, and whose kinds are bits of `kinds`. Returns how many, and moves `*next` to the cell
 * after them, or to NULL if there is none. */
size_t cells_read_numbers(const char **next, const char *end, char separator, unsigned kinds,
                          double *values, size_t most);

static inline bool is_number(cell_kind kind)
{
    return kind >= CELL_WHOLE;
}

/* Whether the text is written after an apostrophe, lest a spreadsheet take it for a formula. A lone
 * sign, as in the labels + and -, is plain text there. Text that looks guarded is guarded again, so
 * that reading can always drop one apostrophe. */
static inline bool needs_guard(cell text)
{
    size_t start = 0;
    while (start < text.length && strchr("' \t\r\n", text.text[start]))
        start++;
    return start + 1 < text.length && strchr("=+-@", text.text[start]);
}

bool cell_is_missing(cell source);
bool cells_equal(cell a, cell b);

/* Where many short strings share a few blocks of an arena. */
typedef struct cell_store {
    arena *owner;
    char *next;
    size_t room;
} cell_store;
FSP_MUST_USE fsp_status cell_keep(fsp_run *run, cell_store *store, cell source,
                                  const char **string);

/* A cell as a string, cut between characters if it is long. */
typedef struct cell_string {
    char characters[64];
} cell_string;
cell_string cell_excerpt(cell source);
