/* Tables of samples: a file of any format, or a 10x folder. */
#pragma once

#include "data/schema.h"
#include "io/batches.h"

/* Fills in `data`, which comes from data_create; messages leave the path to the caller. Without a
 * schema the table is training data and must have labels. With one it holds probes: labels are
 * kept if they are there, and every row is named. */
FSP_MUST_USE fsp_status table_load(fsp_run *run, const char *path, const fsp_load_options *options,
                                   const data_schema *schema, fsp_data *data);
/* Likewise for probes, in batches unless that is NULL. Messages start with the path. */
FSP_MUST_USE fsp_status table_load_probes(fsp_run *run, const char *path,
                                          const fsp_load_options *options,
                                          const data_schema *schema, batching *batches,
                                          fsp_data *data);
/* As table_load, from a caller's columns. */
FSP_MUST_USE fsp_status table_from_frame(fsp_run *run, const fsp_frame *frame,
                                         const fsp_load_options *options, const data_schema *schema,
                                         fsp_data *data);
