/* A page that shows some faces of each cluster. */
#pragma once

#include "data/data.h"

/* As fsp_report_clusters. */
FSP_MUST_USE fsp_status report_clusters(fsp_run *run, const fsp_data *faces,
                                        const int32_t *clusters, const char *title,
                                        const char *path);
