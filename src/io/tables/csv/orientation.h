/* Decides whether the samples are the rows or, as in gene tables, the columns. */
#pragma once

#include "io/tables/csv/layout.h"

/* `turned` says that the samples are the columns. */
FSP_MUST_USE fsp_status csv_find_orientation(fsp_run *run, const table_request *request,
                                             const csv_layout *layout, bool *turned);
