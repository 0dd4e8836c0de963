/* The lines above a table, which say what it holds. Unlike records, blank ones count. */
#pragma once

#include "io/tables/formats.h"
#include "io/tables/records.h"
#include "io/tables/words.h"

static inline scanner lines_of(const table_request *request)
{
    return scan_words(request->content, request->size, '\0');
}

/* False at the end of the text. */
static inline bool next_line(scanner *text, record *line)
{
    const char *stop = text->next;
    while (stop < text->end && !ends_line(*stop))
        stop++;
    *line = (record){text->next, (size_t)(stop - text->next), text->line};
    if (text->next == text->end)
        return false;
    stop += text->end - stop > 1 && stop[0] == '\r' && stop[1] == '\n';
    text->next = stop + (stop < text->end);
    text->line++;
    return true;
}

/* Letter case aside. */
static inline bool cell_starts(cell text, const char *start)
{
    return text.length >= strlen(start) && strncasecmp(text.text, start, strlen(start)) == 0;
}

static inline bool cell_is(cell text, const char *word)
{
    return text.length == strlen(word) && cell_starts(text, word);
}

/* Also behind the quote that a spreadsheet may add. */
static inline bool line_starts(record line, const char *start)
{
    size_t quote = line.length && line.text[0] == '"';
    return cell_starts((cell){line.text + quote, line.length - quote}, start);
}

/* The first separator that follows a line's first cell, or else a tab. */
static inline char first_separator(record line)
{
    for (size_t i = 0; i < line.length; i++)
        if (line.text[i] && strchr(SEPARATORS, line.text[i]))
            return line.text[i];
    return '\t';
}

/* The line's cells, with a splitter of their own, so that they last as long as scratch. */
static inline fsp_status line_cells(fsp_run *run, record line, char separator, cell **cells,
                                    size_t *count)
{
    splitter *split;
    FSP_TRY(splitter_create(run, separator, &split));
    FSP_TRY(splitter_list(run, split, line, cells, count));
    if (split->misquoted)
        return run_fail(run, FSP_ERROR_DATA, "line %zu has a stray or unclosed quote", line.line);
    return FSP_OK;
}
