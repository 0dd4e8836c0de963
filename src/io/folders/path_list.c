#include "io/folders/path_list.h"

#include "base/text.h"
#include "io/tables/column_names.h"
#include "io/tables/records.h"
#include "io/tables/source.h"
#include "io/tables/spellings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 1 << 14, HEAD_RECORDS = 4, MOST_COLUMNS = 16, MOST_BYTES = 1 << 30 };

#define NO_COLUMN SIZE_MAX

static size_t regular_size(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
}

static fsp_status open_records(fsp_run *run, const path_list *list, size_t size,
                               record_cursor *cursor)
{
    char *content;
    TRY_SCRATCH(run, content, size);
    FILE *file = fopen(list->path, "rbe");
    if (!file)
        return run_fail(run, FSP_ERROR_FILE, "%s", strerror(errno));
    size_t got = fread(content, 1, size, file);
    fclose(file);
    if (got < size)
        return run_fail(run, FSP_ERROR_FILE, "cannot read all of it");
    table_request text = {.content = content, .size = size};
    FSP_TRY(source_decode(run, list->encoding, size < regular_size(list->path), &text));
    return records_begin(run, text.content, text.size, cursor);
}

/* A record's cells up to the last that is not empty; none if its quotes are wrong. In scratch. */
typedef struct line_cells {
    const char *texts[MOST_COLUMNS];
    size_t count; /* above MOST_COLUMNS if there are more */
} line_cells;

static fsp_status split_line(fsp_run *run, splitter *split, record line, line_cells *cells)
{
    cells->count = 0;
    FSP_TRY(splitter_start(run, split, line));
    for (size_t i = 0; split->next && cells->count <= MOST_COLUMNS; i++) {
        cell next;
        FSP_TRY(splitter_take(run, split, &next));
        if (i < MOST_COLUMNS)
            TRY_TEXT(run, cells->texts[i], "%.*s", (int)next.length, next.text);
        cells->count = next.length ? i + 1 : cells->count;
    }
    cells->count = split->misquoted ? 0 : cells->count;
    return FSP_OK;
}

static fsp_status locate_image(fsp_run *run, const path_list *list, const char *name,
                               const char **path)
{
    int folder_length = *name == '/' ? 0 : (int)(basename(list->path) - list->path);
    TRY_TEXT(run, *path, "%.*s%s", folder_length, list->path, name);
    return FSP_OK;
}

/* A table's rows may be named after images too. It has several numbers, or one where the image is
 * not to be found. */
static fsp_status is_table_row(fsp_run *run, const path_list *list, const line_cells *cells,
                               size_t path_column, bool *is_table)
{
    size_t numbers = 0;
    double value;
    const char *path;
    for (size_t i = 0; i < cells->count; i++)
        numbers += is_number(cell_read(cell_of(cells->texts[i]), &value));
    FSP_TRY(locate_image(run, list, cells->texts[path_column], &path));
    *is_table =
        cells->count > 2 && (regular_size(path) ? numbers > 1 && cells->count > 3 : numbers > 0);
    return FSP_OK;
}

static fsp_status try_record(fsp_run *run, record line, path_list *list)
{
    for (const char *separator = SEPARATORS; *separator && !list->first_line; separator++) {
        splitter *split;
        line_cells cells;
        FSP_TRY(splitter_create(run, *separator, &split));
        FSP_TRY(split_line(run, split, line, &cells));
        if (cells.count < 2 || cells.count > MOST_COLUMNS)
            continue;
        size_t column = 0;
        while (column < cells.count && !has_image_ending(cells.texts[column]))
            column++;
        bool is_table = true;
        if (column < cells.count)
            FSP_TRY(is_table_row(run, list, &cells, column, &is_table));
        if (!is_table)
            *list =
                (path_list){list->path, list->encoding, *separator, cells.count, column, line.line};
    }
    return FSP_OK;
}

fsp_status path_list_recognise(fsp_run *run, const char *path, const char *encoding,
                               path_list *list)
{
    *list = (path_list){.path = path, .encoding = encoding};
    size_t size = regular_size(path);
    if (size == 0)
        return FSP_OK;
    record_cursor cursor;
    fsp_status status = open_records(run, list, min_size(size, HEAD_BYTES), &cursor);
    if (status != FSP_OK)
        return status == FSP_ERROR_MEMORY ? status : FSP_OK;
    record line;
    for (size_t i = 0; i < HEAD_RECORDS && records_next(&cursor, &line); i++)
        if (size <= HEAD_BYTES || cursor.next < cursor.end) /* else it may be cut short */
            FSP_TRY(try_record(run, line, list));
    return FSP_OK;
}

static fsp_status check_entry(fsp_run *run, const char *path, const char *label)
{
    if (!is_utf8(label))
        return run_fail(run, FSP_ERROR_DATA,
                        "the label is not UTF-8; give --encoding, or save the list as UTF-8");
    struct stat facts;
    if (stat(path, &facts) != 0)
        return run_fail(run, FSP_ERROR_FILE, "cannot read it: %s", strerror(errno));
    bool is_image = false;
    if (S_ISREG(facts.st_mode))
        FSP_TRY(image_recognise(run, path, &is_image));
    return is_image ? FSP_OK : run_fail(run, FSP_ERROR_DATA, "this is not an image");
}

static bool names_people(const char *heading)
{
    static const char *const usual[] = {"name", "person", "identity", "subject", "who", NULL};
    return name_among(heading, usual);
}

/* Of the columns beside the paths, the first whose heading passes the test; else NO_COLUMN. */
static size_t find_heading(const path_list *list, const line_cells *header,
                           bool (*test)(const char *heading))
{
    for (size_t i = 0; i < min_size(header->count, MOST_COLUMNS); i++)
        if (i != list->path_column && test(header->texts[i]))
            return i;
    return NO_COLUMN;
}

static fsp_status find_asked_column(fsp_run *run, const path_list *list, const line_cells *header,
                                    const char *asked, size_t *column)
{
    char *end;
    size_t number = strtoul(asked, &end, 10);
    *column = !*end && number >= 1 && number <= list->columns ? number - 1 : NO_COLUMN;
    for (size_t i = 0; i < min_size(header->count, MOST_COLUMNS); i++)
        if (name_among(asked, (const char *const[]){header->texts[i], NULL}))
            *column = i;
    if (*column == NO_COLUMN || *column == list->path_column)
        return run_fail(run, FSP_ERROR_USAGE,
                        "--label %s names no column beside the paths; give a heading or a number",
                        asked);
    return FSP_OK;
}

/* Also counts the columns that the header has and the first entry leaves empty. */
static fsp_status find_label_column(fsp_run *run, path_list *list, splitter *split,
                                    record_cursor cursor, const char *asked, size_t *column)
{
    line_cells header = {0};
    for (record line; records_next(&cursor, &line) && line.line < list->first_line;)
        FSP_TRY(split_line(run, split, line, &header));
    list->columns = max_size(list->columns, min_size(header.count, MOST_COLUMNS));
    if (asked && list->columns > 2)
        return find_asked_column(run, list, &header, asked, column);
    *column = find_heading(list, &header, names_labels);
    if (*column == NO_COLUMN)
        *column = find_heading(list, &header, names_people);
    if (*column != NO_COLUMN)
        return FSP_OK;
    bool path_is_last = list->path_column + 1 == list->columns;
    *column = path_is_last ? list->path_column - 1 : list->path_column + 1;
    if (list->columns > 2)
        run_warn(run, "%s: column %zu is taken for the labels; --label chooses another", list->path,
                 *column + 1);
    return FSP_OK;
}

static fsp_status add_record(fsp_run *run, const path_list *list, size_t label_column,
                             splitter *split, record line, file_listing *listing)
{
    line_cells cells;
    FSP_TRY(split_line(run, split, line, &cells));
    bool may_be_heading = line.line < list->first_line;
    /* In a list of two columns, a third is more likely part of a label that lacks its quotes. */
    bool fits = cells.count > max_size(list->path_column, label_column) &&
                (cells.count <= list->columns || list->columns > 2);
    if (!fits || !*cells.texts[list->path_column] || !*cells.texts[label_column])
        return may_be_heading ? FSP_OK
                              : run_fail(run, FSP_ERROR_DATA, "expected a path and a label");
    const char *name = cells.texts[list->path_column], *label = cells.texts[label_column], *path;
    FSP_TRY(locate_image(run, list, name, &path));
    if (may_be_heading && regular_size(path) == 0)
        return FSP_OK;
    size_t before = listing->count;
    FSP_TRY(listing_add_named(run, listing, path, name, label));
    return listing->count > before ? run_locate(run, check_entry(run, path, label), path) : FSP_OK;
}

fsp_status path_list_read(fsp_run *run, const path_list *list, file_listing *listing)
{
    size_t size = regular_size(list->path);
    if (size > MOST_BYTES)
        return run_fail(run, FSP_ERROR_DATA, "a list of images may have at most 1 GiB");
    record_cursor cursor;
    splitter *split;
    FSP_TRY(open_records(run, list, size, &cursor));
    FSP_TRY(splitter_create(run, list->separator, &split));
    path_list headed = *list;
    size_t label_column;
    FSP_TRY(find_label_column(run, &headed, split, cursor, listing->options->label, &label_column));
    for (record line; records_next(&cursor, &line);) {
        char where[32];
        snprintf(where, sizeof where, "line %zu", line.line);
        FSP_TRY(
            run_locate(run, add_record(run, &headed, label_column, split, line, listing), where));
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}
