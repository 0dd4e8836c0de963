/* A folder of crops for each cluster, as training reads them. */
#pragma once

#include "data/data.h"

/* As fsp_clusters_save_crops. */
FSP_MUST_USE fsp_status clusters_save_crops(fsp_run *run, const fsp_data *faces,
                                            const int32_t *clusters, const char *folder);
