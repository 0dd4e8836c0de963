/* Text that names two photos on each line. */
#pragma once

#include "base/run.h"

/* Gives two paths for each pair, in scratch. They need not exist. Messages omit the list's path. */
FSP_MUST_USE fsp_status pair_list_read(fsp_run *run, const char *path, const char *const **paths,
                                       size_t *pairs);
