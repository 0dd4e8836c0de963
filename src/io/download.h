/* Fetching an address into memory, on libcurl. This is the library's only use of a network. */
#pragma once

#include "base/run.h"

/* Takes HTTP or HTTPS, but follows no redirect from HTTPS to HTTP. An answer of more than `limit`
 * bytes is refused, and progress is measured against that. The bytes are in scratch. Messages omit
 * the address. */
FSP_MUST_USE fsp_status download(fsp_run *run, const char *address, size_t limit, uint8_t **bytes,
                                 size_t *size);
