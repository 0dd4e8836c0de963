/* Columns with their roles, as a data set. */
#pragma once

#include "io/tables/columns/columns.h"

/* The rows' names, in scratch; NULL if no column is an id. */
FSP_MUST_USE fsp_status samples_name(fsp_run *run, const column_table *table,
                                     const char *const **result);

/* Gives the data all that it has from the table: values, labels, groups, weights, names, summary.
 */
FSP_MUST_USE fsp_status samples_take(fsp_run *run, const table_request *request,
                                     column_table *table, fsp_data *data);
