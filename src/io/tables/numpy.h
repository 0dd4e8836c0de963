/* A lone .npy vector as a file of labels. */
#pragma once

#include "io/tables/label_file.h"

/* As label_file_read. */
FSP_MUST_USE fsp_status numpy_read_labels(fsp_run *run, const table_request *source,
                                          const label_file **result);
