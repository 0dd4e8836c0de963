/* Known formats that we do not read. Each is refused by name, with a line that converts it. */
#pragma once

#include "io/tables/cell.h"

/* Refuses content that starts as one of them does. `path` is the user's. */
FSP_MUST_USE fsp_status foreign_check(fsp_run *run, const char *path, cell content);

/* Those that are told apart by what a zip archive or an HDF5 file holds. */
typedef enum foreign_kind {
    FOREIGN_ZIP,
    FOREIGN_ODS,
    FOREIGN_XLSB,
    FOREIGN_TENX_HDF5,
    FOREIGN_LOOM
} foreign_kind;
FSP_MUST_USE fsp_status foreign_refuse(fsp_run *run, const char *path, foreign_kind kind);
