/* Tables on standard output, and the lines around them, in the format that the user chose. */
#pragma once

#include "terminal/console.h"

typedef enum table_format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_LATEX } table_format;

/* Sets the format of all that follows, by its name. Until then it is text. */
FSP_MUST_USE fsp_status table_choose_format(const char *name);
table_format table_chosen_format(void);

static inline bool table_is_csv(void)
{
    return table_chosen_format() == FORMAT_CSV;
}

/* A line about a table: a paragraph in Markdown, a comment in LaTeX, and for CSV a line on standard
 * error. */
void table_prose(const char *format, ...) PRINTF_LIKE(1);
/* An empty line between tables and prose, where the format needs one. */
void table_gap(void);

/* Except in text, the first row is the header. */
typedef struct table {
    const char *layout; /* a letter per column: l or r, for the side that lines up */
    size_t indent;
    bool tabs; /* separate the columns by tabs instead, for another program */
    char **cells;
    size_t count, capacity;
} table;

/* Adds the next cell; rows fill from left to right. */
void table_cell(table *grid, const char *format, ...) PRINTF_LIKE(2);
/* Adds one double, with its sign or unit in `format`; CSV gets it bare. NAN is no value. */
void table_number(table *grid, const char *format, ...) PRINTF_LIKE(2);
/* Adds a time; CSV gets seconds. */
void table_duration(table *grid, double seconds);
/* Adds a row from its cells joined by '|'. */
void table_header(table *grid, const char *titles);
/* Prints the cells and frees them. */
void table_finish(table *grid);
