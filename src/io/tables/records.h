/* Delimited text as records, and a record as cells. */
#pragma once

#include "io/tables/cell.h"

#include <csv.h>

/* Every separator that is recognised. Of two that fit a file equally well, the first is taken. */
#define SEPARATORS "\t;,|"

typedef struct record {
    const char *text;
    size_t length;
    size_t line; /* from 1 */
} record;

typedef struct record_cursor {
    const char *next, *end;
    size_t line; /* of `next` */
    char line_end;
    bool unquoted; /* the text is known to have no quotes */
} record_cursor;

/* Refuses what is not text, and steps over a byte-order mark. */
FSP_MUST_USE fsp_status records_begin(fsp_run *run, const char *content, size_t size,
                                      record_cursor *cursor);
/* Finds the next record that has more than separators, spaces and quotes; false at the end. */
bool records_next(record_cursor *cursor, record *found);

/* Moves past up to `count` records, and gives a cursor over those. */
record_cursor records_take(record_cursor *cursor, size_t count);
bool records_remain(record_cursor cursor);

/* Goes through a record's cells. It starts at none, and what it gives lasts until it is restarted.
 */
typedef struct splitter {
    const char *next, *end; /* `next` is NULL after the last cell */
    bool misquoted;         /* a cell's quotes were wrong, which ended the record */
    char separator;
    char *unquoted;
    size_t room, used;
    struct csv_parser parser;
} splitter;

/* In scratch. */
FSP_MUST_USE fsp_status splitter_create(fsp_run *run, char separator, splitter **result);

FSP_MUST_USE static inline fsp_status splitter_start(fsp_run *run, splitter *split, record source)
{
    if (split->room < source.length) {
        split->room = 2 * source.length;
        TRY_SCRATCH(run, split->unquoted, split->room);
    }
    split->next = source.text;
    split->end = source.text + source.length;
    split->used = 0;
    split->misquoted = false;
    return FSP_OK;
}

/* The next cell, without spaces and quotes around it; an empty one if none is left. */
FSP_MUST_USE fsp_status splitter_take(fsp_run *run, splitter *split, cell *taken);
/* All cells of a record, in scratch. */
FSP_MUST_USE fsp_status splitter_list(fsp_run *run, splitter *split, record source, cell **cells,
                                      size_t *count);

/* A record with its cells. */
typedef struct csv_line {
    record source;
    const cell *cells;
    size_t count;
    size_t filled, numbers; /* cells that are not empty, and those that are numbers */
    size_t extent;          /* cells up to the last that is filled */
    bool misquoted;
} csv_line;

static inline cell cell_at(const csv_line *line, size_t column)
{
    return column < line->count ? line->cells[column] : (cell){"", 0};
}

FSP_MUST_USE fsp_status csv_describe_line(fsp_run *run, splitter *split, record source,
                                          csv_line *line);
FSP_MUST_USE fsp_status csv_refuse_quotes(fsp_run *run, size_t line);
