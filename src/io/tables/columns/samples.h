/* Columns with their roles, as a data set. */
#pragma once

#include "io/tables/columns/columns.h"

/* Gives the data all that it has from the table: values, labels, groups, weights, names, summary.
 */
FSP_MUST_USE fsp_status samples_take(fsp_run *run, const table_request *request,
                                     column_table *table, fsp_data *data);
