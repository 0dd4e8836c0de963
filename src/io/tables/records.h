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
} record_cursor;

/* Refuses what is not text, and steps over a byte-order mark. */
FSP_MUST_USE fsp_status records_begin(fsp_run *run, const char *content, size_t size,
                                      record_cursor *cursor);
/* Finds the next record that has more than separators, spaces and quotes; false at the end. */
bool records_next(record_cursor *cursor, record *found);

/* Holds the cells of the record that was split last, without spaces and quotes around them. */
typedef struct splitter {
    cell *cells;
    size_t count;
    bool misquoted; /* the cells are those before the fault */

    char separator;
    size_t capacity, room, used;
    char *unquoted;
    struct csv_parser parser;
} splitter;

/* In scratch, like its cells. */
FSP_MUST_USE fsp_status splitter_create(fsp_run *run, char separator, splitter **result);
FSP_MUST_USE fsp_status splitter_split(fsp_run *run, splitter *split, record source);
