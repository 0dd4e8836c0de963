/* Excel's workbooks (.xlsx and .xlsm), transitional or strict. */
#pragma once

#include "io/tables/formats.h"
#include "io/tables/formats/xlsx/package.h"

/* `wanted` is a worksheet's name or number, or NULL. */
FSP_MUST_USE fsp_status xlsx_unwrap(fsp_run *run, package parts, const char *wanted,
                                    bool for_labels, table_request *request);
