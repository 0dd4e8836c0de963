/* Tells what became of each column, as notes for programs and as a line for people. */
#pragma once

#include "io/tables/columns/columns.h"

/* `start` opens the summary, and may be NULL. */
FSP_MUST_USE fsp_status columns_summarise(fsp_run *run, const column_table *table,
                                          const char *start, size_t missing, fsp_data *data);
