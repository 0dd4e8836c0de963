/* A worksheet's cells, as the CSV that a spreadsheet would save: a line for each row. */
#pragma once

#include "io/tables/formats/xlsx/dates.h"
#include "io/tables/formats/xlsx/rich_text.h"

/* What all worksheets of a workbook rely on. */
typedef struct workbook {
    package parts;
    shared_strings strings;
    date_styles styles;
    bool uncalculated; /* its writer left the formulas to the next program that opens it */
} workbook;

FSP_MUST_USE fsp_status worksheet_has_values(fsp_run *run, workbook *book, const char *part,
                                             bool *result);
/* The text is in scratch. */
FSP_MUST_USE fsp_status worksheet_read(fsp_run *run, workbook *book, const char *part,
                                       writer **text);
