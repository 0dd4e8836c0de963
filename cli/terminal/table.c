#include "terminal/table.h"

#include "terminal/duration.h"
#include "terminal/markup.h"
#include "terminal/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { GAP = 2 };

/* How a format other than text writes a row. */
typedef struct row_style {
    const char *name, *before, *between, *after;
    void (*put)(const char *text);
} row_style;

static const row_style styles[] = {
    [FORMAT_TEXT] = {.name = "text"},
    [FORMAT_MARKDOWN] = {"markdown", "| ", " | ", " |", put_markdown},
    [FORMAT_CSV] = {"csv", "", ",", "", put_csv},
    [FORMAT_LATEX] = {"latex", "", " & ", " \\\\", put_latex},
};

static table_format chosen;

fsp_status table_choose_format(const char *name)
{
    for (table_format format = FORMAT_TEXT; format <= FORMAT_LATEX; format++)
        if (strcasecmp(name, styles[format].name) == 0) {
            chosen = format;
            return FSP_OK;
        }
    return fail(FSP_ERROR_USAGE, "--format takes text, markdown, csv or latex, not '%s'", name);
}

table_format table_chosen_format(void)
{
    return chosen;
}

void table_prose(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *line = printable(format, values);
    va_end(values);
    progress_erase();
    if (chosen == FORMAT_MARKDOWN) {
        put_markdown(line);
        puts("\n");
    } else if (chosen == FORMAT_CSV) {
        print_message("", line);
    } else {
        printf("%s%s\n", chosen == FORMAT_LATEX ? "% " : "", line);
    }
    free(line);
}

void table_gap(void)
{
    if (chosen == FORMAT_TEXT || chosen == FORMAT_LATEX)
        print_line("%s", "");
}

static void add_cell(table *grid, char *text)
{
    if (grid->count == grid->capacity) {
        grid->capacity = 2 * grid->capacity + 64;
        grid->cells = allocated(reallocarray(grid->cells, grid->capacity, sizeof *grid->cells));
    }
    grid->cells[grid->count++] = text;
}

void table_cell(table *grid, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_cell(grid, printable(format, values));
    va_end(values);
}

void table_number(table *grid, const char *format, ...)
{
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    double number = va_arg(values, double);
    if (isnan(number))
        table_cell(grid, "%s", chosen == FORMAT_CSV ? "" : "-");
    else if (chosen == FORMAT_CSV)
        table_cell(grid, "%.10g", number);
    else
        add_cell(grid, printable(format, again));
    va_end(again);
    va_end(values);
}

void table_duration(table *grid, double seconds)
{
    if (chosen == FORMAT_CSV)
        table_cell(grid, "%.6g", seconds);
    else
        table_cell(grid, "%s", duration(seconds).text);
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

static void print_styled(const table *grid, size_t first_cell, size_t end)
{
    const row_style *style = &styles[chosen];
    size_t columns = strlen(grid->layout);
    for (size_t i = first_cell; i < end && i < grid->count; i++) {
        fputs(i % columns ? style->between : style->before, stdout);
        style->put(grid->cells[i]);
        if ((i + 1) % columns == 0)
            puts(style->after);
    }
}

static void print_markdown(const table *grid, size_t columns)
{
    print_styled(grid, 0, columns);
    for (const char *side = grid->layout; *side; side++)
        fputs(*side == 'r' ? "|---:" : "|:---", stdout);
    puts("|");
    print_styled(grid, columns, grid->count);
    putchar('\n');
}

static void print_latex(const table *grid, size_t columns)
{
    printf("\\begin{tabular}{%s}\n\\hline\n", grid->layout);
    print_styled(grid, 0, columns);
    puts("\\hline");
    print_styled(grid, columns, grid->count);
    puts("\\hline\n\\end{tabular}");
}

void table_finish(table *grid)
{
    size_t columns = strlen(grid->layout);
    progress_erase();
    if (chosen == FORMAT_MARKDOWN)
        print_markdown(grid, columns);
    else if (chosen == FORMAT_LATEX)
        print_latex(grid, columns);
    else if (chosen == FORMAT_CSV)
        print_styled(grid, 0, grid->count);
    else if (grid->tabs)
        for (size_t i = 0; i < grid->count; i++)
            printf("%s%c", grid->cells[i], (i + 1) % columns ? '\t' : '\n');
    else
        print_aligned(grid, columns);
    for (size_t i = 0; i < grid->count; i++)
        free(grid->cells[i]);
    free(grid->cells);
}
