/* libcsv reads the cells that are quoted. The others, which are the bulk of a large table, need no
 * copying and are cut in place. */
#include "io/tables/records.h"

#include "base/limits.h"

#include <string.h>

enum { INSPECTED_BYTES = 4096, OTHER_COLUMNS = 1000 };

fsp_status records_begin(fsp_run *run, const char *content, size_t size, record_cursor *cursor)
{
    if (memchr(content, '\0', min_size(size, INSPECTED_BYTES)))
        return run_fail(run, FSP_ERROR_DATA,
                        "this is neither UTF-8 text nor another format that is read; save the "
                        "table as CSV in UTF-8");
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *cursor = (record_cursor){content, content + size, 1, '\n', false};
    if (size >= strlen(byte_order_mark) &&
        memcmp(content, byte_order_mark, strlen(byte_order_mark)) == 0)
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
    bool found = false;
    for (size_t i = 0; i < strlen(SEPARATORS); i++)
        found |= c == SEPARATORS[i];
    return found;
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
    const char *quote = cursor->unquoted ? stop : find(cursor->next, stop, '"');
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

record_cursor records_take(record_cursor *cursor, size_t count)
{
    record_cursor taken = *cursor;
    for (record passed; count && records_next(cursor, &passed);)
        count--;
    taken.end = cursor->next;
    return taken;
}

bool records_remain(record_cursor cursor)
{
    return records_next(&cursor, &(record){0});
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

static cell trimmed(const char *start, const char *end)
{
    while (start < end && is_space(*start))
        start++;
    while (start < end && is_space(end[-1]))
        end--;
    return (cell){start, (size_t)(end - start)};
}

static void keep_unquoted(void *text, size_t length, void *shared)
{
    splitter *split = shared;
    if (length)
        memcpy(split->unquoted + split->used, text, length);
    split->used += length;
}

static fsp_status unquote(fsp_run *run, splitter *split, cell *quoted)
{
    struct csv_parser *parser = &split->parser;
    const char *start = split->unquoted + split->used;
    csv_set_blk_size(parser, quoted->length); /* it grows by this much at a time */
    size_t parsed = csv_parse(parser, quoted->text, quoted->length, keep_unquoted, NULL, split);
    if (csv_error(parser) == CSV_ENOMEM)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    if (parsed < quoted->length || csv_fini(parser, keep_unquoted, NULL, split) != 0) {
        split->misquoted = true;
        split->next = NULL;
        csv_set_opts(parser, 0); /* only a lenient parser can be reset inside quotes */
        csv_fini(parser, NULL, NULL, NULL);
        csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
    }
    *quoted = trimmed(start, split->unquoted + split->used);
    if (needs_guard(*quoted) && *quoted->text == '\'')
        *quoted = trimmed(quoted->text + 1, quoted->text + quoted->length);
    return FSP_OK;
}

fsp_status splitter_take(fsp_run *run, splitter *split, cell *taken)
{
    const char *start = split->next, *end = split->end;
    *taken = cell_of("");
    if (!start)
        return FSP_OK;
    while (start < end && *start == ' ')
        start++;
    const char *stop = start;
    bool quoted = start < end && *start == '"';
    while (stop < end && *stop == '"') {
        stop = find(stop + 1, end, '"');
        stop += stop < end;
    }
    while (stop < end && *stop != split->separator) /* most cells are too short for memchr to pay */
        stop++;
    split->next = stop < end ? stop + 1 : NULL;
    *taken = trimmed(start, stop);
    return quoted ? unquote(run, split, taken) : FSP_OK;
}

fsp_status splitter_list(fsp_run *run, splitter *split, record source, cell **cells, size_t *count)
{
    size_t most = 1;
    for (size_t i = 0; i < source.length; i++)
        most += source.text[i] == split->separator;
    if (most > LIMIT_FEATURES + OTHER_COLUMNS)
        return run_fail(run, FSP_ERROR_DATA, "line %zu is past the limit of %u columns",
                        source.line, LIMIT_FEATURES);
    TRY_SCRATCH(run, *cells, most);
    FSP_TRY(splitter_start(run, split, source));
    for (*count = 0; split->next; ++*count)
        FSP_TRY(splitter_take(run, split, *cells + *count));
    return FSP_OK;
}

fsp_status csv_describe_line(fsp_run *run, splitter *split, record source, csv_line *line)
{
    cell *cells;
    size_t count;
    FSP_TRY(splitter_list(run, split, source, &cells, &count));
    *line = (csv_line){source, cells, count, .misquoted = split->misquoted};
    for (size_t j = 0; j < line->count; j++) {
        double value;
        if (line->cells[j].length) {
            line->filled++;
            line->numbers += is_number(cell_read(line->cells[j], &value));
            line->extent = j + 1;
        }
    }
    return FSP_OK;
}

fsp_status csv_refuse_quotes(fsp_run *run, size_t line)
{
    return run_fail(run, FSP_ERROR_DATA,
                    "line %zu has a stray or unclosed quote; put a whole cell between quotes, and "
                    "double those inside it",
                    line);
}
