#include "table.h"

#include "progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2 };

void table_cell(table *grid, const char *format, ...)
{
    if (grid->count == grid->capacity) {
        grid->capacity = 2 * grid->capacity + 64;
        grid->cells = allocated(reallocarray(grid->cells, grid->capacity, sizeof *grid->cells));
    }
    va_list values;
    va_start(values, format);
    grid->cells[grid->count++] = printable(format, values);
    va_end(values);
}

void table_header(table *grid, const char *titles)
{
    while (*titles) {
        int length = (int)strcspn(titles, "|");
        table_cell(grid, "%.*s", length, titles);
        titles += length + (titles[length] == '|');
    }
}

static void print_row(const table *grid, char *const *row, const size_t *widths)
{
    size_t owed = grid->indent; /* spaces wait for the next text, so that no line ends in them */
    for (size_t column = 0; grid->layout[column]; column++) {
        size_t width = text_width(row[column]), padding = widths[column] - width;
        bool right = grid->layout[column] == 'r';
        owed += right ? padding : 0;
        if (*row[column]) {
            printf("%*s%s", (int)owed, "", row[column]);
            owed = 0;
        }
        owed += GAP + (right ? 0 : padding);
    }
    putchar('\n');
}

static void print_aligned(const table *grid, size_t columns)
{
    size_t *widths = allocated(calloc(columns, sizeof *widths));
    for (size_t i = 0; i < grid->count; i++) {
        size_t width = text_width(grid->cells[i]);
        if (width > widths[i % columns])
            widths[i % columns] = width;
    }
    for (size_t i = 0; i + columns <= grid->count; i += columns)
        print_row(grid, grid->cells + i, widths);
    free(widths);
}

void table_finish(table *grid)
{
    size_t columns = strlen(grid->layout);
    progress_erase();
    if (grid->tabs)
        for (size_t i = 0; i < grid->count; i++)
            printf("%s%c", grid->cells[i], (i + 1) % columns ? '\t' : '\n');
    else
        print_aligned(grid, columns);
    for (size_t i = 0; i < grid->count; i++)
        free(grid->cells[i]);
    free(grid->cells);
}
