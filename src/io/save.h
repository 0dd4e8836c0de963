/* Writes a data set as .csv, .npy or .npz. */
#pragma once

#include "data/data.h"

/* As fsp_data_save. */
FSP_MUST_USE fsp_status data_save(fsp_run *run, const fsp_data *data, const char *path);
