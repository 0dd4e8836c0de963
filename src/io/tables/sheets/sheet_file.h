/* A sample sheet from a file of its own: text, a workbook, a .cls file or a NumPy vector. */
#pragma once

#include "io/tables/sheets/sheet.h"

/* `source` has the path and the options, and is opened. The result lives in scratch. */
FSP_MUST_USE fsp_status sheet_open(fsp_run *run, table_request *source, sample_sheet **sheet);
/* The sheet that a table's format declares. */
FSP_MUST_USE fsp_status sheet_of_table(fsp_run *run, const table_request *table,
                                       sample_sheet **sheet);
