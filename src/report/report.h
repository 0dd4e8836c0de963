/* Whole pages, as fsp_report_results and fsp_report_selection describe them. */
#pragma once

#include "base/run.h"

FSP_MUST_USE fsp_status report_results(fsp_run *run, const char *json, const fsp_data *data,
                                       const char *title, const char *path);
FSP_MUST_USE fsp_status report_model(fsp_run *run, const fsp_model *model, const char *stability,
                                     const fsp_data *data, const char *title, const char *path);
