/* libcsv reads the records that have quotes. The others, which are the bulk of a large table, need
 * no copying and are cut in place. */
#include "io/tables/records.h"

#include "base/limits.h"

#include <string.h>

enum { INSPECTED_BYTES = 4096, OTHER_COLUMNS = 1000 };

static bool begins_with(const char *content, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(content, mark, strlen(mark)) == 0;
}

fsp_status records_begin(fsp_run *run, const char *content, size_t size, record_cursor *cursor)
{
    if (memchr(content, '\0', min_size(size, INSPECTED_BYTES)))
        return run_fail(run, FSP_ERROR_DATA,
                        "this is neither a MATLAB file nor UTF-8 text; if it is a workbook, an "
                        "archive or UTF-16, save the table as CSV in UTF-8");
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *cursor = (record_cursor){content, content + size, 1, '\n'};
    if (begins_with(content, size, byte_order_mark))
        cursor->next += strlen(byte_order_mark);
    if (!memchr(content, '\n', size))
        cursor->line_end = '\r';
    return FSP_OK;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static bool is_separator(char c)
{
    return memchr(SEPARATORS, c, strlen(SEPARATORS)) != NULL;
}

static const char *find(const char *from, const char *end, char sought)
{
    const char *found = memchr(from, sought, (size_t)(end - from));
    return found ? found : end;
}

static bool starts_cell(const char *record_start, const char *quote)
{
    while (quote > record_start && quote[-1] == ' ')
        quote--;
    return quote == record_start || is_separator(quote[-1]);
}

/* The first line end that is not between quotes. */
static const char *end_of_record(record_cursor *cursor)
{
    const char *stop = find(cursor->next, cursor->end, cursor->line_end), *closed = NULL;
    const char *quote = find(cursor->next, stop, '"');
    for (; quote < stop; quote = find(quote + 1, stop, '"')) {
        if (!(closed && quote == closed + 1) && !starts_cell(cursor->next, quote))
            continue;
        closed = quote = find(quote + 1, cursor->end, '"');
        if (quote == cursor->end)
            return quote;
        for (; stop < quote; cursor->line++)
            stop = find(stop + 1, cursor->end, cursor->line_end);
    }
    return stop;
}

bool records_next(record_cursor *cursor, record *found)
{
    while (cursor->next < cursor->end) {
        const char *start = cursor->next, *content = start;
        size_t line = cursor->line++;
        const char *stop = end_of_record(cursor);
        cursor->next = stop + (stop < cursor->end);
        while (content < stop && (is_space(*content) || is_separator(*content) || *content == '"'))
            content++;
        if (content < stop) {
            while (stop[-1] == '\r')
                stop--;
            *found = (record){start, (size_t)(stop - start), line};
            return true;
        }
    }
    return false;
}

static void free_parser(void *parser)
{
    csv_free(parser);
}

fsp_status splitter_create(fsp_run *run, char separator, splitter **result)
{
    TRY_SCRATCH_ZEROS(run, *result, 1);
    (*result)->separator = separator;
    struct csv_parser *parser = &(*result)->parser;
    csv_init(parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(parser, (unsigned char)separator);
    return arena_adopt(run, &run->scratch, parser, free_parser);
}

/* Cells past the capacity are only counted. */
static void add_cell(splitter *split, const char *start, const char *end)
{
    while (start < end && is_space(*start))
        start++;
    while (start < end && is_space(end[-1]))
        end--;
    if (split->count < split->capacity)
        split->cells[split->count] = (cell){start, (size_t)(end - start)};
    split->count++;
}

static void add_unquoted(void *text, size_t length, void *shared)
{
    splitter *split = shared;
    char *copy = split->unquoted + split->used;
    if (length)
        memcpy(copy, text, length);
    split->used += length;
    add_cell(split, copy, copy + length);
}

static fsp_status split_quoted(fsp_run *run, splitter *split, record source)
{
    if (split->room < source.length) {
        split->room = 2 * source.length;
        TRY_SCRATCH(run, split->unquoted, split->room);
    }
    struct csv_parser *parser = &split->parser;
    split->used = 0;
    csv_set_blk_size(parser, source.length); /* it grows by this much at a time */
    size_t parsed = csv_parse(parser, source.text, source.length, add_unquoted, NULL, split);
    if (csv_error(parser) == CSV_ENOMEM)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    split->misquoted = parsed < source.length || csv_fini(parser, add_unquoted, NULL, split) != 0;
    if (split->misquoted) {
        csv_set_opts(parser, 0); /* only a lenient parser can be reset inside quotes */
        csv_fini(parser, NULL, NULL, NULL);
        csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
    }
    return FSP_OK;
}

static void split_in_place(splitter *split, record source)
{
    const char *start = source.text, *end = start + source.length;
    for (const char *stop; (stop = find(start, end, split->separator)) < end; start = stop + 1)
        add_cell(split, start, stop);
    add_cell(split, start, end);
}

fsp_status splitter_split(fsp_run *run, splitter *split, record source)
{
    split->count = 0;
    split->misquoted = false;
    if (memchr(source.text, '"', source.length))
        FSP_TRY(split_quoted(run, split, source));
    else
        split_in_place(split, source);
    if (split->count <= split->capacity)
        return FSP_OK;
    if (split->count > LIMIT_FEATURES + OTHER_COLUMNS)
        return run_fail(run, FSP_ERROR_DATA, "line %zu is past the limit of %u columns",
                        source.line, LIMIT_FEATURES);
    split->capacity = max_size(split->count, 2 * split->capacity);
    TRY_SCRATCH(run, split->cells, split->capacity);
    return splitter_split(run, split, source);
}
