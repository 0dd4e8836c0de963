/* A table's bytes, be they in a file, a pipe or a gzip file. */
#pragma once

#include "io/tables/formats.h"

#define LIMIT_UNPACKED_BYTES 8000000000U

/* Gives the request its content and size, and a path that can be opened again, for as long as
 * scratch lasts. */
FSP_MUST_USE fsp_status source_open(fsp_run *run, table_request *request);

/* Gives back the memory of the pages that have been read. The content stays valid. */
void source_release(const table_request *request);
/* If reading failed because the content is an image, says so instead. */
FSP_MUST_USE fsp_status source_explain(fsp_run *run, const table_request *request,
                                       fsp_status status);

/* Copies a stream, unpacked if it is gzip, into a nameless temporary file, which `copy` opens for
 * as long as scratch lasts. */
FSP_MUST_USE fsp_status source_copy(fsp_run *run, const char *path, size_t limit,
                                    const char **copy);
