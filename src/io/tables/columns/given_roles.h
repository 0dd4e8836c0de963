/* The roles that need no rows: those that the options, the format or a model give. */
#pragma once

#include "io/tables/columns/columns.h"

/* Also marks the columns whose cells will be needed as they are written. */
FSP_MUST_USE fsp_status roles_give(fsp_run *run, const table_request *request, column_table *table);
