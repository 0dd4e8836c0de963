/* The roles that the rows decide. docs/tables.md lists the rules. */
#pragma once

#include "io/tables/columns/columns.h"

/* Leaves no role open, or refuses with all that the user must settle. */
FSP_MUST_USE fsp_status roles_settle(fsp_run *run, const table_request *request,
                                     column_table *table);
