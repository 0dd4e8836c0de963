/* Turns a table whose samples are columns, cell by cell, so that it is read as any other. */
#pragma once

#include "io/tables/csv/layout.h"

/* The header becomes the first column. What `options` say of the file's columns is done here, and
 * taken out of them. `set_aside` counts the columns that are no samples. */
FSP_MUST_USE fsp_status csv_turn(fsp_run *run, const table_request *request,
                                 fsp_load_options *options, csv_layout *layout, bool *headless,
                                 size_t *set_aside);
