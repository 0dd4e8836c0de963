/* Features that may give the labels away. Only the user can tell them from good predictors. */
#pragma once

#include "io/tables/columns/columns.h"
#include "io/tables/columns/doubts.h"

/* Looks at the columns whose role is still open. */
FSP_MUST_USE fsp_status leaks_find(fsp_run *run, const table_request *request,
                                   const column_table *table, doubts *open);
