/* Formats that hold a table of cells: ARFF, GEO's series matrix, GCT, Orange's .tab and workbooks.
 * Each becomes delimited text, and declares what it knows about that text. */
#pragma once

#include "io/tables/formats.h"

/* For an open source. If it has such a format, replaces its content and fills in `declared`, both
 * in scratch. Any other source stays as it is. */
FSP_MUST_USE fsp_status unwrap_text(fsp_run *run, table_request *request);

/* Likewise for a file of labels. One that has a sample sheet of its own becomes that sheet. */
FSP_MUST_USE fsp_status unwrap_sheet(fsp_run *run, table_request *source);
