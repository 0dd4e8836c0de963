/* A table's bytes, be they in a file, a pipe or a gzip file. */
#pragma once

#include "io/tables/formats.h"

/* Gives the request its content and size, and a path that can be opened again, for as long as
 * scratch lasts. Text becomes UTF-8, from the encoding of the options if there are any. */
FSP_MUST_USE fsp_status source_open(fsp_run *run, table_request *request);

/* Turns the content into UTF-8, in scratch. Without an encoding it is that already, or UTF-16 with
 * a byte-order mark. Content that is `cut_short` may end inside a character. */
FSP_MUST_USE fsp_status source_decode(fsp_run *run, const char *encoding, bool cut_short,
                                      table_request *request);
