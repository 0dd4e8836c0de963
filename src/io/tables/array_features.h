/* --ignore and --keep for the formats that hold a matrix, all of whose columns are features. */
#pragma once

#include "io/tables/sheets/sheet.h"

/* Leaves out the ignored features. An option may name a column of the request's sheet instead, or
 * of `own`, which may be NULL. */
FSP_MUST_USE fsp_status features_choose(fsp_run *run, const table_request *request,
                                        const sample_sheet *own, fsp_data *data);
