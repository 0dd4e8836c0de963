/* The rows of delimited text, as columns of numbers or words. */
#pragma once

#include "io/tables/columns/columns.h"
#include "io/tables/csv/layout.h"

typedef struct place {
    size_t row, line, column; /* rows and columns from 0, lines from 1 */
} place;

/* The first number of each kind; line 0 if there is none. It is carried from one part of a table
 * to the next. */
typedef struct number_examples {
    place of[CELL_KINDS];
} number_examples;

/* Marks the columns that start with words, which spares reading them as numbers first. */
FSP_MUST_USE fsp_status csv_find_words(fsp_run *run, const csv_layout *layout, column_table *table);
/* A column in which any cell is a word becomes one of words. Probes may end before their labels. */
FSP_MUST_USE fsp_status csv_read_rows(fsp_run *run, const csv_layout *layout, bool probes,
                                      number_examples *examples, column_table *table);
/* After the last row. */
FSP_MUST_USE fsp_status csv_check_decimal_marks(fsp_run *run, const csv_layout *layout,
                                                const number_examples *examples,
                                                const column_table *table);
