/* Tables that come through a pipe or gzip. Readers go through a table more than once. */
#pragma once

#include "io/tables/formats.h"

#define LIMIT_UNPACKED_BYTES 8000000000U

/* If reading failed because the content is an image, says so instead. */
FSP_MUST_USE fsp_status stream_explain(fsp_run *run, const table_request *request,
                                       fsp_status status);

/* Copies a stream, unpacked if it is gzip, into a nameless temporary file, which `copy` opens for
 * as long as scratch lasts. */
FSP_MUST_USE fsp_status stream_copy(fsp_run *run, const char *path, size_t limit,
                                    const char **copy);
