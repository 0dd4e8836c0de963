/* Writes a data set as .csv, .npy or .npz. */
#pragma once

#include "data/data.h"

#include <stdio.h>

/* As fsp_data_save. */
FSP_MUST_USE fsp_status data_save(fsp_run *run, const fsp_data *data, const char *path);
/* Writes `before`, then a user's text as a cell that a spreadsheet will not take for a formula. */
FSP_MUST_USE fsp_status csv_write_name(fsp_run *run, FILE *stream, const char *before,
                                       const char *name);
