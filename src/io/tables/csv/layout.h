/* How delimited text is laid out: its separator, its header, and where its rows start. */
#pragma once

#include "io/tables/formats.h"
#include "io/tables/records.h"

typedef struct csv_layout {
    char separator;
    size_t columns;
    const char *const *names; /* NULL without a header */
    size_t title_lines;
    bool doubtful_start;    /* the first row could be a header of numbers */
    record_cursor body;     /* at the first row */
    const csv_line *sample; /* the first rows */
    size_t sampled;
    /* If the text was turned, the line that became each column from 1. There is then no sample. */
    const record *turned_lines;
} csv_layout;

/* In scratch. */
FSP_MUST_USE fsp_status csv_find_layout(fsp_run *run, const table_request *request,
                                        csv_layout *layout);
