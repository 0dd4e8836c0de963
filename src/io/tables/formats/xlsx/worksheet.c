/* expat reads every cell but those that hold a plain number. They are the bulk of a large table,
 * and are copied straight from the XML. */
#include "io/tables/formats/xlsx/worksheet.h"

#include "base/limits.h"

#include <stdio.h>
#include <stdlib.h>

enum { LAST_ROW = 1048576, LAST_COLUMN = 16384 }; /* Excel's own limits */

typedef enum cell_type { NUMBER, SHARED, TRUTH, ERROR, STRING } cell_type;

typedef struct place {
    size_t row, column; /* from 1 */
} place;

/* Cells of one kind: how many, and the first. */
typedef struct finding {
    size_t count;
    place first;
} finding;

typedef struct line_end {
    size_t offset, cells;
} line_end;

typedef struct worksheet {
    fsp_run *run;
    workbook *book;
    writer *out;
    writer *lines; /* the line_end of each row that has values */
    place at;      /* of the element in hand */
    place written; /* of the last value */
    size_t width, values;
    bool in_row, in_cell, in_value, has_value, has_formula;
    cell_type type;
    size_t style;
    rich_text content;
    finding errors, short_dates, formulas, uncalculated, zero_formulas;
} worksheet;

static cell_string place_name(place at)
{
    char letters[8] = "", *first = letters + sizeof letters - 1;
    for (size_t rest = at.column; rest; rest = (rest - 1) / 26)
        *--first = (char)('A' + (rest - 1) % 26);
    cell_string name;
    snprintf(name.characters, sizeof name.characters, "%s%zu", first, at.row);
    return name;
}

/* Moves past the letters of a reference such as AB12. Too many give a column past the last. */
static size_t take_column(const char **next, const char *end)
{
    size_t column = 0;
    for (; *next < end && **next >= 'A' && **next <= 'Z'; ++*next)
        column = min_size(26 * column + (size_t)(**next - 'A' + 1), LAST_COLUMN + 1);
    return column;
}

static void count_in(finding *kind, place at)
{
    if (!kind->count++)
        kind->first = at;
}

/* ---- Writing ---- */

static void end_line(worksheet *sheet)
{
    line_end end = {sheet->out->size, sheet->written.column};
    write_bytes(sheet->lines, (const char *)&end, sizeof end);
    sheet->width = max_size(sheet->width, end.cells);
}

/* Writes the gaps before the cell in hand. */
static void begin_value(worksheet *sheet)
{
    if (sheet->at.row > sheet->written.row) {
        if (sheet->values)
            end_line(sheet);
        write_repeated(sheet->out, '\n', sheet->at.row - max_size(1, sheet->written.row));
        sheet->written.column = 1;
    }
    write_repeated(sheet->out, ',', sheet->at.column - sheet->written.column);
    sheet->written = sheet->at;
    sheet->values++;
}

/* Gives every line as many cells as the longest, moving the text from the back. */
static fsp_status pad_lines(worksheet *sheet)
{
    writer *out = sheet->out;
    const line_end *ends = (const void *)sheet->lines->text;
    size_t lines = sheet->lines->size / sizeof *ends, added = 0, stop = out->size;
    for (size_t i = 0; i < lines; i++)
        added += sheet->width - ends[i].cells;
    write_repeated(out, ',', added);
    FSP_TRY(out->status);
    for (size_t i = lines; added && i--; stop = ends[i].offset) {
        memmove(out->text + ends[i].offset + added, out->text + ends[i].offset,
                stop - ends[i].offset);
        added -= sheet->width - ends[i].cells;
        memset(out->text + ends[i].offset + added, ',', sheet->width - ends[i].cells);
    }
    return FSP_OK;
}

/* ---- Cells, from expat ---- */

static fsp_status start_row(worksheet *sheet, const char **attributes)
{
    const char *number = attribute_of(attributes, "r");
    size_t row = *number ? strtoul(number, NULL, 10) : sheet->at.row + 1;
    if (row <= sheet->at.row || row > LAST_ROW)
        return package_damaged(sheet->run, "a row is out of order, or past the last");
    sheet->at = (place){row, 0};
    sheet->in_row = true;
    return FSP_OK;
}

static fsp_status start_cell(worksheet *sheet, const char **attributes)
{
    const char *reference = attribute_of(attributes, "r"), *type = attribute_of(attributes, "t");
    size_t column =
        *reference ? take_column(&reference, strchr(reference, '\0')) : sheet->at.column + 1;
    if (column <= sheet->at.column || column > LAST_COLUMN)
        return package_damaged(sheet->run, "a cell is out of order, or past the last column");
    sheet->at.column = column;
    sheet->type = !*type || strcmp(type, "n") == 0 ? NUMBER
                  : strcmp(type, "s") == 0         ? SHARED
                  : strcmp(type, "b") == 0         ? TRUTH
                  : strcmp(type, "e") == 0         ? ERROR
                                                   : STRING;
    sheet->style = strtoul(attribute_of(attributes, "s"), NULL, 10);
    sheet->in_cell = true;
    sheet->has_value = sheet->has_formula = false;
    sheet->content.out->size = 0;
    return FSP_OK;
}

static fsp_status on_start(void *self, const char *element, const char **attributes)
{
    worksheet *sheet = self;
    if (!sheet->in_row)
        return strcmp(element, "row") == 0 ? start_row(sheet, attributes) : FSP_OK;
    if (!sheet->in_cell)
        return strcmp(element, "c") == 0 ? start_cell(sheet, attributes) : FSP_OK;
    sheet->in_value = strcmp(element, "v") == 0;
    sheet->has_value |= sheet->in_value;
    sheet->has_formula |= strcmp(element, "f") == 0;
    rich_text_tag(&sheet->content, element, true);
    return FSP_OK;
}

static fsp_status on_text(void *self, cell characters)
{
    worksheet *sheet = self;
    if (sheet->in_value)
        write_bytes(sheet->content.out, characters.text, characters.length);
    return rich_text_add(&sheet->content, characters);
}

/* Replaces what a cell stores with what it means. `date` is room for that. */
static fsp_status interpret(worksheet *sheet, cell *value, cell_string *date)
{
    const workbook *book = sheet->book;
    double number;
    cell_kind kind = cell_read(*value, &number);
    unsigned shows = style_shows(&book->styles, sheet->style);
    if (sheet->type == SHARED) {
        if (kind != CELL_WHOLE || number < 0 || number >= (double)book->strings.count)
            return package_damaged(sheet->run, "a cell's text is missing");
        *value = shared_string(&book->strings, (size_t)number);
    } else if (sheet->type == TRUTH) {
        *value = cell_of(value->text[0] == '1' || value->text[0] == 't' ? "TRUE" : "FALSE");
    } else if (sheet->type == ERROR) {
        if (kind != CELL_MISSING)
            count_in(&sheet->errors, sheet->at);
        *value = cell_of("#N/A");
    } else if (sheet->type == NUMBER && shows && is_number(kind)) {
        *date = date_format(&book->styles, shows, number);
        if (*date->characters)
            *value = cell_of(date->characters);
        if (shows == (SHOWS_MONTH | SHOWS_DAY) || shows == (SHOWS_MONTH | SHOWS_YEAR))
            count_in(&sheet->short_dates, sheet->at);
    }
    return FSP_OK;
}

static fsp_status end_cell(worksheet *sheet)
{
    sheet->in_cell = false;
    rich_text_finish(&sheet->content, 0);
    cell value = {sheet->content.out->text, sheet->content.out->size};
    if (sheet->has_formula) {
        count_in(&sheet->formulas, sheet->at);
        if (!value.length && !(sheet->type == STRING && sheet->has_value))
            count_in(&sheet->uncalculated, sheet->at);
        if (cells_equal(value, cell_of("0")))
            count_in(&sheet->zero_formulas, sheet->at);
    }
    cell_string date;
    if (value.length)
        FSP_TRY(interpret(sheet, &value, &date));
    if (value.length) {
        begin_value(sheet);
        write_cell(sheet->out, value);
    }
    return sheet->out->status;
}

static fsp_status on_end(void *self, const char *element)
{
    worksheet *sheet = self;
    sheet->in_value = false;
    rich_text_tag(&sheet->content, element, false);
    if (sheet->in_cell)
        return strcmp(element, "c") == 0 ? end_cell(sheet) : FSP_OK;
    if (strcmp(element, "row") == 0)
        sheet->in_row = false;
    return sheet->out->status;
}

/* ---- Plain numbers ---- */

static inline bool take(const char **next, const char *end, const char *expected)
{
    size_t length = strlen(expected);
    bool found = (size_t)(end - *next) >= length && memcmp(*next, expected, length) == 0;
    *next += found ? length : 0;
    return found;
}

static size_t take_whole(const char **next, const char *end)
{
    size_t number = 0;
    for (; *next < end && **next >= '0' && **next <= '9'; ++*next)
        number = 10 * number + (size_t)(**next - '0');
    return number;
}

static bool is_of_number(char letter)
{
    return (letter >= '0' && letter <= '9') || letter == '.' || letter == '-' || letter == '+' ||
           letter == 'e' || letter == 'E';
}

/* Reads <c r="B2" s="1" t="n"><v>1.5</v></c>, in which s and t are optional. Returns its end, or
 * NULL for anything else. */
static const char *copy_number(worksheet *sheet, const char *next, const char *end)
{
    if (!take(&next, end, "<c r=\""))
        return NULL;
    size_t column = take_column(&next, end);
    take_whole(&next, end);
    size_t style = take(&next, end, "\" s=\"") ? take_whole(&next, end) : 0;
    take(&next, end, "\" t=\"n");
    if (!take(&next, end, "\"><v>"))
        return NULL;
    const char *number = next;
    while (next < end && is_of_number(*next))
        next++;
    size_t length = (size_t)(next - number);
    if (!length || !take(&next, end, "</v></c>") || column <= sheet->at.column ||
        column > LAST_COLUMN || style_shows(&sheet->book->styles, style))
        return NULL;
    sheet->at.column = column;
    begin_value(sheet);
    write_bytes(sheet->out, number, length);
    return next;
}

static size_t copy_numbers(void *self, cell rest)
{
    worksheet *sheet = self;
    const char *next = rest.text;
    if (sheet->in_row && !sheet->in_cell)
        for (const char *after; (after = copy_number(sheet, next, rest.text + rest.length));)
            next = after;
    return (size_t)(next - rest.text);
}

/* ---- The whole sheet ---- */

static fsp_status check_findings(fsp_run *run, const worksheet *sheet)
{
    /* Some writers store 0 for every formula. */
    bool placeholders =
        sheet->book->uncalculated && sheet->zero_formulas.count == sheet->formulas.count;
    finding unknown = placeholders ? sheet->formulas : sheet->uncalculated;
    if (unknown.count)
        return run_fail(run, FSP_ERROR_DATA,
                        "the formula in cell %s was never calculated; open the workbook in a "
                        "spreadsheet, recalculate it and save it",
                        place_name(unknown.first).characters);
    if (!sheet->values)
        return run_fail(run, FSP_ERROR_DATA, "the worksheet is empty");
    size_t range = sheet->written.row * sheet->width;
    if (range > LIMIT_SMALL_RANGE_CELLS && range / LIMIT_RANGE_CELLS_PER_VALUE > sheet->values)
        return run_fail(
            run, FSP_ERROR_DATA,
            "the worksheet reaches to cell %s, but has only %zu values; delete the stray "
            "cells far from the table",
            place_name((place){sheet->written.row, sheet->width}).characters, sheet->values);
    if (sheet->errors.count)
        run_warn(run,
                 "cell %s holds an error such as #DIV/0! (%zu in all), taken as a missing value",
                 place_name(sheet->errors.first).characters, sheet->errors.count);
    if (sheet->short_dates.count)
        run_warn(run,
                 "cell %s holds a date such as 2-Sep (%zu in all); Excel makes those of gene names "
                 "such as SEPT2 and MARCH1, and the names cannot be restored from the workbook",
                 place_name(sheet->short_dates.first).characters, sheet->short_dates.count);
    return FSP_OK;
}

fsp_status worksheet_read(fsp_run *run, workbook *book, const char *part, writer **text)
{
    static const part_reader reader = {on_start, on_end, on_text, copy_numbers, "</c>", NULL};
    worksheet sheet = {.run = run, .book = book};
    FSP_TRY(writer_create(run, book->parts.limit, &sheet.out));
    FSP_TRY(writer_create(run, book->parts.limit, &sheet.lines));
    FSP_TRY(writer_create(run, book->parts.limit, &sheet.content.out));
    FSP_TRY(package_read(run, &book->parts, part, &reader, &sheet));
    end_line(&sheet);
    write_letter(sheet.out, '\n');
    FSP_TRY(sheet.lines->status);
    FSP_TRY(sheet.out->status);
    FSP_TRY(check_findings(run, &sheet));
    *text = sheet.out;
    return pad_lines(&sheet);
}

static fsp_status note_value(void *found, const char *element, const char **attributes)
{
    (void)attributes;
    *(bool *)found = strcmp(element, "v") == 0 || strcmp(element, "is") == 0;
    return FSP_OK;
}

fsp_status worksheet_has_values(fsp_run *run, workbook *book, const char *part, bool *result)
{
    *result = false;
    return package_read(run, &book->parts, part,
                        &(part_reader){.start = note_value, .done = result}, result);
}
