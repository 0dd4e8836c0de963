/* Aligned columns on standard output. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "console.h"

typedef struct table {
    const char *layout; /* a letter per column: l or r, for the side that lines up */
    size_t indent;
    bool tabs; /* separate the columns by tabs instead, for another program */
    char **cells;
    size_t count, capacity;
} table;

/* Adds the next cell; rows fill from left to right. */
void table_cell(table *grid, const char *format, ...) PRINTF_LIKE(2);
/* Adds a row from its cells joined by '|'. */
void table_header(table *grid, const char *titles);
/* Prints the cells and frees them. */
void table_finish(table *grid);

#endif
