#include "io/folders/path_list.h"

#include "base/text.h"
#include "io/tables/records.h"
#include "io/tables/spellings.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 1 << 14, HEAD_RECORDS = 4, MOST_BYTES = 1 << 30 };

static size_t regular_size(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
}

static fsp_status open_records(fsp_run *run, const char *path, size_t size, record_cursor *cursor)
{
    char *content;
    TRY_SCRATCH(run, content, size);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return run_fail(run, FSP_ERROR_FILE, "%s", strerror(errno));
    size_t got = fread(content, 1, size, file);
    fclose(file);
    if (got < size)
        return run_fail(run, FSP_ERROR_FILE, "cannot read all of it");
    return records_begin(run, content, size, cursor);
}

/* Both are NULL unless the record has two cells, or more that are empty. */
static fsp_status split_pair(fsp_run *run, splitter *split, record line, const char *pair[2])
{
    cell cells[2], extra = {0};
    pair[0] = pair[1] = NULL;
    FSP_TRY(splitter_start(run, split, line));
    FSP_TRY(splitter_take(run, split, &cells[0]));
    if (!split->next)
        return FSP_OK;
    FSP_TRY(splitter_take(run, split, &cells[1]));
    while (split->next && !extra.length)
        FSP_TRY(splitter_take(run, split, &extra));
    for (size_t i = 0; i < 2 && !extra.length && !split->misquoted; i++)
        TRY_TEXT(run, pair[i], "%.*s", (int)cells[i].length, cells[i].text);
    return FSP_OK;
}

static fsp_status try_record(fsp_run *run, record line, path_list *list)
{
    for (const char *separator = SEPARATORS; *separator && !list->first_line; separator++) {
        splitter *split;
        const char *pair[2];
        FSP_TRY(splitter_create(run, *separator, &split));
        FSP_TRY(split_pair(run, split, line, pair));
        if (pair[0] && (has_image_ending(pair[0]) || has_image_ending(pair[1])))
            *list = (path_list){list->path, *separator, !has_image_ending(pair[0]), line.line};
    }
    return FSP_OK;
}

fsp_status path_list_recognise(fsp_run *run, const char *path, path_list *list)
{
    *list = (path_list){.path = path};
    size_t size = regular_size(path);
    if (size == 0)
        return FSP_OK;
    record_cursor cursor;
    fsp_status status = open_records(run, path, min_size(size, HEAD_BYTES), &cursor);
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
        return run_fail(run, FSP_ERROR_DATA, "the label is not UTF-8; save the list as UTF-8");
    struct stat facts;
    if (stat(path, &facts) != 0)
        return run_fail(run, FSP_ERROR_FILE, "cannot read it: %s", strerror(errno));
    bool is_image = false;
    if (S_ISREG(facts.st_mode))
        FSP_TRY(image_recognise(run, path, &is_image));
    return is_image ? FSP_OK : run_fail(run, FSP_ERROR_DATA, "this is not an image");
}

static fsp_status add_record(fsp_run *run, const path_list *list, splitter *split, record line,
                             file_listing *listing)
{
    const char *pair[2], *path;
    FSP_TRY(split_pair(run, split, line, pair));
    bool may_be_heading = line.line < list->first_line;
    if (!pair[0] || !*pair[0] || !*pair[1])
        return may_be_heading ? FSP_OK
                              : run_fail(run, FSP_ERROR_DATA, "expected a path and a label");
    const char *name = pair[list->path_column], *label = pair[1 - list->path_column];
    int folder_length = *name == '/' ? 0 : (int)(basename(list->path) - list->path);
    TRY_TEXT(run, path, "%.*s%s", folder_length, list->path, name);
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
    FSP_TRY(open_records(run, list->path, size, &cursor));
    FSP_TRY(splitter_create(run, list->separator, &split));
    for (record line; records_next(&cursor, &line);) {
        char where[32];
        snprintf(where, sizeof where, "line %zu", line.line);
        FSP_TRY(run_locate(run, add_record(run, list, split, line, listing), where));
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}
