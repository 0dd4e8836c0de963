/* What a column holds, judged on all its rows. */
#pragma once

#include "io/tables/columns/columns.h"

/* Sets its type, unless that is declared, and finds the levels of its words. */
FSP_MUST_USE fsp_status column_find_type(fsp_run *run, const column_table *table,
                                         table_column *source);

/* Whether it is a column of numbers, and none has a fraction. */
bool column_is_whole(const column_table *table, const table_column *source);

/* Counts the numbers that spaces separate in a text, and stores up to `room` of them. 0 if it has
 * anything else. */
size_t read_pixels(const char *text, double *values, size_t room);
