/* Finds the column of labels where no option names it. */
#pragma once

#include "io/tables/columns/columns.h"
#include "io/tables/columns/doubts.h"

/* The columns have their types. Training data must have one clear candidate; probes need none. */
FSP_MUST_USE fsp_status label_guess(fsp_run *run, const table_request *request, column_table *table,
                                    doubts *open);
