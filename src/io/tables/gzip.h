/* Tables compressed with gzip. */
#pragma once

#include "base/run.h"

#define LIMIT_UNPACKED_BYTES 8000000000U

/* Unpacks into a nameless temporary file, which `unpacked` opens for as long as scratch lasts. */
FSP_MUST_USE fsp_status gzip_unpack(fsp_run *run, const char *path, size_t limit,
                                    const char **unpacked);
