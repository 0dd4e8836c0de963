/* A sample sheet: columns that describe the samples of a table. It may be a file of labels, a part
 * of the table's own file, or AnnData's obs. */
#pragma once

#include "io/tables/formats.h"

typedef struct sheet_column {
    const char *heading;      /* "" if it has none */
    const char *const *words; /* a cell per row, NULL where it is missing */
    bool unlikely;            /* as labels, so that messages suggest others first */
} sheet_column;

struct sample_sheet {
    const char *origin; /* what messages call it */
    size_t rows, count;
    sheet_column *columns;
    bool unsure; /* the headings may be a sample's cells, so they are the first row too */
    bool own;    /* it came with the table */
    /* For a sheet whose rows are known to be the table's, in order. It gives a column its words
     * when they are needed. */
    fsp_status (*read_words)(fsp_run *run, const void *source, sheet_column *column);
    const void *source;
};

/* A sheet in scratch with one column and no header. */
FSP_MUST_USE fsp_status sheet_of_labels(fsp_run *run, const char *const *labels, size_t rows,
                                        sample_sheet **sheet);

/* The column with this heading. NULL if there is none, no sheet or no heading. */
sheet_column *sheet_find(const sample_sheet *sheet, const char *heading);
/* Whether the column is among those that an option lists. */
bool sheet_lists(const sample_sheet *sheet, const char *const *headings, size_t count,
                 const sheet_column *column);

/* Whether another row has this row's word, letter case aside. */
bool sheet_recurs(const sample_sheet *sheet, const sheet_column *column, size_t row);
/* Whether the first row could be a header, judging by this column. */
bool sheet_may_have_header(const sample_sheet *sheet, const sheet_column *column);
/* Whether it has a row for each of this many samples, and no more. */
bool sheet_fits(const sample_sheet *sheet, size_t samples);
/* Settles that this many rows, which may be none, stand above the samples. */
void sheet_skip_rows(sample_sheet *sheet, size_t count);
